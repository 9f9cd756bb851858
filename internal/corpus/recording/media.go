package recording

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/text"
)

const mediaExtensions = ".mp4 .mov .mkv .webm .mpg .mpeg .avi .m4v .wav .flac .mp3 .m4a .ogg .opus .aiff .aif"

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
			for ext := range strings.FieldsSeq(mediaExtensions) {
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

// Open opens the audio or video that a document names, or returns nil. It looks only
// inside the folders, and follows no link out of them.
func Open(media string, folders []string) *os.File {
	media = filepath.FromSlash(strings.ReplaceAll(media, `\`, "/"))
	if !slices.Contains(strings.Fields(mediaExtensions), strings.ToLower(filepath.Ext(media))) {
		return nil
	}
	for _, folder := range folders {
		names := []string{media, filepath.Base(media)}
		// A full path is that of a file that was found: another of the same name may be another recording.
		if isFile(media) && filepath.IsAbs(media) {
			inside, _ := filepath.Rel(folder, media)
			names = []string{inside}
		}
		for _, name := range names {
			if isFile(filepath.Join(folder, name)) {
				if f, err := os.OpenInRoot(folder, name); err == nil {
					return f
				}
			}
		}
	}
	return nil
}
