package archive

import (
	"errors"
	"fmt"
	"io/fs"

	"mcploupe/app/home"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/rawjson"
)

const (
	labelVersion  = 1
	maxLabelBytes = 64 << 10
)

// label is what the user has said about a capture. It has a file of its own, so that a name is never a path, and a
// capture can be renamed while it is recorded.
type label struct {
	Version int    `json:"version"`
	Name    string `json:"name,omitzero"`
	Keep    bool   `json:"keep,omitzero"`
}

// readLabel returns an empty label if the capture has none.
func readLabel(capturePath string) (label, error) {
	path := home.LabelPath(capturePath)
	text, err := files.Read(path, maxLabelBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return label{}, nil
	}
	var stored label
	if err == nil {
		err = rawjson.Decode(text, &stored)
	}
	switch {
	case stored.Version > labelVersion:
		return label{}, fmt.Errorf("%s is from a newer release of MCP Loupe, and was left unchanged", path)
	case err != nil:
		return label{}, fmt.Errorf("could not read %s: %w. Fix or remove that file", path, err)
	}
	return stored, nil
}

// writeLabel removes a label that says nothing, since any label keeps its capture.
func writeLabel(capturePath string, stored label) error {
	path := home.LabelPath(capturePath)
	if stored.Name == "" && !stored.Keep {
		return removeFile(path)
	}
	stored.Version = labelVersion
	return files.WriteBytes(path, append(rawjson.Indent(rawjson.MustEncode(stored)), '\n'))
}
