package workbench

import (
	"os"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// checkModelOutput refuses, before a long job, a path that its model must not be written to.
func checkModelOutput(path string, inputs ...text.Source) error {
	existing, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // a new file overwrites nothing
	}
	if !existing.Mode().IsRegular() {
		return fault.Invalidf("--output %s is not a file; name one such as model.yuyi", path)
	}
	for _, src := range inputs {
		if info, err := os.Stat(src.Name); err == nil && os.SameFile(info, existing) {
			return fault.Invalidf("--output %s would overwrite an input; choose another name", path)
		}
	}
	return nil
}
