package record

import (
	"fmt"
	"testing"

	"yuyi/internal/text"
)

func TestConnectedTextRemembersItsOwnFile(t *testing.T) {
	files := []text.Source{text.String("a.txt", "It rained. We left. They stayed."), text.String("b.txt", "Night fell.")}
	for connected, want := range map[bool]string{false: "[[] [] [] []]", true: "[[] [It rained.] [It rained. We left.] []]"} {
		var got [][]string
		for batch, err := range (Input{Files: files, Connected: connected}).Batches(t.Context()) {
			if err != nil {
				t.Fatal(err)
			}
			for _, record := range batch {
				got = append(got, record.Before)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("connected %v: %v, want %s", connected, got, want)
		}
	}
}
