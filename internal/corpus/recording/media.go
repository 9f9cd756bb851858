package recording

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"yuyi/internal/text"
)

// mediaOf names the recording: as the transcript does, else a file of the same
// name beside it, else as the user does. A file that is found has its full path.
func mediaOf(src text.Source, named []string, given string) string {
	var places []string
	for _, name := range named {
		if name = strings.ReplaceAll(name, `\`, "/"); name != "" {
			places = append(places, name, path.Base(name)) // the folder may have come from another machine
		}
	}
	if places == nil {
		// Each extension in turn, for talk.en.srt.gz.
		for base := filepath.Base(src.Name); path.Ext(base) != ""; {
			base = strings.TrimSuffix(base, path.Ext(base))
			for ext := range strings.FieldsSeq(".mp4 .mov .mkv .webm .mpg .mpeg .avi .m4v .wav .flac .mp3 .m4a .ogg .opus .aiff .aif") {
				places = append(places, base+ext, base+strings.ToUpper(ext))
			}
			if ext := path.Ext(base); len(ext) > len(".TextGrid") || strings.ContainsAny(ext, "0123456789") {
				break // a part of the name, as in talk.2
			}
		}
	}
	if !src.Sent && isFile(src.Name) {
		for _, place := range places {
			if !filepath.IsAbs(place) {
				place = filepath.Join(filepath.Dir(src.Name), place)
			}
			if full, err := filepath.Abs(place); err == nil && isFile(full) {
				return full
			}
		}
	}
	return cmp.Or(cmp.Or(named...), given)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
