package ops

import (
	"cmp"
	"io"
	"iter"
	"reflect"

	"yuyi/internal/table"
)

// jsonWriter is a result that is made as it is written.
type jsonWriter interface{ WriteJSON(io.Writer) error }

// WriteJSON writes a result as one JSON value, the one that --format json gives.
// An iterator gives an array.
func WriteJSON(out io.Writer, result any) error {
	if r, ok := result.(jsonWriter); ok {
		return r.WriteJSON(out)
	}
	v := reflect.ValueOf(result)
	if v.Kind() == reflect.Slice && v.Len() == 0 {
		result = []any{}
	} else if v.Kind() == reflect.Func && v.Type().CanSeq2() {
		return WriteRecords(table.NewRecords(out, table.JSON), func(yield func([]byte, error) bool) {
			for item, failure := range v.Seq2() {
				data, err := table.Marshal(item.Interface())
				if !failure.IsNil() {
					err = failure.Interface().(error)
				}
				if !yield(data, err) {
					return
				}
			}
		})
	}
	return WriteValue(out, result)
}

// WriteValue writes a value's fields, even if it has a WriteJSON.
func WriteValue(out io.Writer, value any) error {
	data, err := table.Marshal(value)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

// WriteRecords passes on each share of encoded values as soon as it comes.
func WriteRecords(records *table.Records, shares iter.Seq2[[]byte, error]) error {
	for share, err := range shares {
		if err == nil {
			err = cmp.Or(records.Write(share), records.Flush())
		}
		if err != nil {
			return err
		}
	}
	return records.Close()
}
