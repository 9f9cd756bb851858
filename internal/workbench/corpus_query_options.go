package workbench

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

// QueryOptions are a query and how to run it. Requests embed them.
type QueryOptions struct {
	Query      string      `json:"query" arg:"QUERY" doc:"CQL, or a word or phrase"`
	QueryFile  text.Source "json:\"query_file\" doc:\"read the query from `FILE`, in place of QUERY\""
	Strategy   string      "json:\"strategy\" enum:\"standard,shortest,longest,traditional,all\" default:\"standard\" doc:\"which hits of variable length to keep: a `STRATEGY`\""
	IgnoreCase bool        `json:"ignore_case" doc:"match a plain word or phrase in any case; in CQL, write %c"`
	MeaningOptions
	TimeLimit
}

// MeaningOptions say how a corpus's senses are found. Requests embed them.
type MeaningOptions struct {
	MinP     float64  "json:\"min_p\" minimum:\"0\" maximum:\"1\" doc:\"count a sense only if the tagger gave it at least the probability `P`\""
	Wordnets []string "json:\"wordnet\" doc:\"read senses in the wordnet `ID`, in place of the corpus's own for that language\""
	SenseOptions
	LabelOptions
}

// TimeLimit ends a runaway search. Requests embed it.
type TimeLimit struct {
	Timeout float64 "json:\"timeout\" minimum:\"0\" maximum:\"1e9\" doc:\"give up after `SECONDS`; tagging does not count (default never)\""
}

// limit starts the clock. Call it after Workbench.query, which may have to tag.
func (o TimeLimit) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if o.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, time.Duration(o.Timeout*float64(time.Second)),
		ops.OverLimit(fmt.Sprintf("the search took over %g seconds; narrow it, or raise --timeout", o.Timeout)))
}

// source is the query's text.
func (o QueryOptions) source() (string, error) {
	switch file := o.QueryFile.Raw != nil; {
	case file && o.Query != "":
		return "", fault.Invalidf("both QUERY and --query-file are given; give one or the other")
	case !file && strings.TrimSpace(o.Query) == "":
		return "", fault.Invalidf(`QUERY is missing; give a word, CQL such as '[lemma="eat"]', or --query-file`)
	case !file:
		return o.Query, nil
	}
	r, err := o.QueryFile.Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	const longest = 4 << 20
	data, err := io.ReadAll(io.LimitReader(r, longest+1))
	if len(data) > longest {
		return "", fault.Invalidf("%s is over %d MB, too long for a query", o.QueryFile.Name, longest>>20)
	}
	return strings.TrimSpace(string(data)), err
}
