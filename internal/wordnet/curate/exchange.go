package curate

import (
	"encoding/json"
	"io"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Write writes a line of JSON for each event.
func (log Log) Write(w io.Writer) error {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	for _, event := range log {
		if err := lines.Encode(event); err != nil {
			return err
		}
	}
	return nil
}

// ReadEvents reads what Write wrote.
func ReadEvents(source text.Source) (log Log, err error) {
	const remedy = "give a file as 'yuyi sense changes export' writes it, in this version of yuyi or an earlier one"
	for line, err := range source.AtMost(128 << 20).Records() {
		if err != nil {
			return nil, err
		}
		var event Event
		// A field that is not known would be a part of the change that is silently left out.
		decoder := json.NewDecoder(strings.NewReader(line.Text))
		decoder.DisallowUnknownFields()
		switch err := decoder.Decode(&event); {
		case err != nil:
			return nil, source.Errorf(line.Number, "it is no change to a wordnet (%v); %s", err, remedy)
		case decoder.More() || event.ID == "" || event.Wordnet == "" || event.Who == "" || event.When.IsZero() || event.Change == nil && event.Undoes == "":
			return nil, source.Errorf(line.Number, "a line must have one record, with an id, a wordnet, who, when and a change; %s", remedy)
		}
		log = append(log, event)
	}
	if log == nil {
		return nil, fault.Invalidf("%s is empty; %s", source.Name, remedy)
	}
	return log, nil
}

// Join appends the events that the log lacks.
func (log Log) Join(other Log) Log {
	known := map[string]bool{}
	for _, event := range log {
		known[event.ID] = true
	}
	for _, event := range other {
		if !known[event.ID] {
			log, known[event.ID] = append(log, event), true
		}
	}
	return log
}
