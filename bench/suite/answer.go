package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// extract reads an answer from yuyi's output. The path is "lines", which counts
// them, or names and indexes in the first JSON value, with dots between them. A
// last "#" counts a list.
func extract(output []byte, path string) (string, error) {
	if path == "lines" {
		return strconv.Itoa(bytes.Count(output, []byte("\n"))), nil
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(output))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return "", fmt.Errorf("the output is not JSON: %.200s", output)
	}
	if envelope, _ := value.(map[string]any); envelope["command"] != nil && envelope["result"] != nil {
		value = envelope["result"]
	}
	for step := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, isList := value.([]any)
		switch i, err := strconv.Atoi(step); {
		case step == "#" && isList:
			value = len(list)
		case err == nil && i < len(list):
			value = list[i]
		case object[step] != nil:
			value = object[step]
		default:
			return "", fmt.Errorf("the output has no %s: %.300s", path, bytes.Join(bytes.Fields(output[:min(len(output), 2000)]), nil))
		}
	}
	return fmt.Sprint(value), nil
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
