package main

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// extract reads an answer from yuyi's output. The path is "lines" or "rows", which
// counts them, or names and indexes in the JSON, with dots between them. A "*" sums
// over a list or, at the start, over the lines.
func extract(output []byte, path string) (string, error) {
	switch n := bytes.Count(output, []byte("\n")); path {
	case "lines":
		return strconv.Itoa(n), nil
	case "rows":
		return strconv.Itoa(n - 1), nil
	}
	values, err := records[any](output, nil)
	if err != nil || len(values) == 0 {
		return "", fmt.Errorf("the output is not JSON: %.200s", output)
	}
	value := values[0]
	if envelope, _ := value.(object); envelope["command"] != nil && envelope["result"] != nil {
		value = envelope["result"]
	} else if strings.HasPrefix(path, "*") {
		value = values
	}
	switch value := follow(value, strings.Split(path, ".")).(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), nil
	case string:
		return value, nil
	}
	return "", fmt.Errorf("the output has no %s: %.400s", path, bytes.Join(bytes.Fields(output[:min(len(output), 2000)]), nil))
}

// follow returns nil where the path leads nowhere.
func follow(value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	fields, _ := value.(object)
	list, _ := value.([]any)
	if i, err := strconv.Atoi(path[0]); err == nil && i < len(list) {
		return follow(list[i], path[1:])
	}
	if path[0] != "*" || len(list) == 0 {
		return follow(fields[path[0]], path[1:])
	}
	sum := 0.0
	for _, item := range list {
		x, ok := follow(item, path[1:]).(float64)
		if !ok {
			return nil
		}
		sum += x
	}
	return sum
}

// agree lets numbers differ by the share b.within.
func (b benchmark) agree(ours, who, theirs string) error {
	x, errX := strconv.ParseFloat(ours, 64)
	y, errY := strconv.ParseFloat(theirs, 64)
	if ours == theirs || errX == nil && errY == nil && math.Abs(x-y) <= b.within*math.Abs(y) {
		return nil
	}
	return fmt.Errorf("%s is %q on the command line, and %q by %s", b.answer, ours, theirs, who)
}

// compared names the answer for the table.
func (b benchmark) compared() string {
	path := strings.TrimSuffix(b.answer, ".0")
	last := path[strings.LastIndexByte(path, '.')+1:]
	if strings.Contains(b.answer, "*") {
		return "sum of " + last
	}
	return last
}
