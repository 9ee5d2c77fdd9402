package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"mcploupe/internal/base/files"
	"mcploupe/internal/base/listfile"
	"mcploupe/internal/base/rawjson"
)

const emptyFile = "{\n  \"version\": 1,\n  \"calls\": [\n  ]\n}\n"

var format = listfile.Format{
	Version: 1, Noun: "call", Multiline: true,
	FileKeys: []string{"version", "server", "calls", "$schema"},
	EntryKeys: []string{
		"name", "tool", "prompt", "resource", "method", "arguments", "params", "with", "bind", "expect", "fails",
	},
}

// File is a file of saved calls.
type File struct {
	Path string
	// Server is the object that says which server the calls are for, or nil.
	Server rawjson.Value
	Calls  []Call
}

// Load reads a file. An error names the call and the place.
func Load(path string) (File, error) {
	text, err := files.Read(path, files.MaxBytes)
	if err != nil {
		return File{}, err
	}
	_, file, err := parse(path, text)
	return file, err
}

func parse(path string, text []byte) (*listfile.File, File, error) {
	source, err := format.Parse(path, text)
	if err != nil {
		return nil, File{}, err
	}
	file := File{Path: path}
	if server := source.Members["server"]; server != nil {
		file.Server = listfile.Plain(server)
		if rawjson.Kind(file.Server) != '{' {
			kind := rawjson.Describe(file.Server)
			return nil, File{}, source.ErrorAt(server, `"server" is %s, and must be an object`, kind)
		}
	}
	entries, err := source.Entries()
	for _, entry := range entries {
		call, err := readCall(source, entry)
		if err != nil {
			return nil, File{}, err
		}
		file.Calls = append(file.Calls, call)
	}
	return source, file, err
}

func readCall(source *listfile.File, entry listfile.Entry) (call Call, err error) {
	for _, key := range format.EntryKeys {
		value := entry.Members[key]
		if value == nil {
			continue
		}
		raw := listfile.Plain(value)
		if key == "expect" && rawjson.Kind(raw) == '"' {
			return call, source.ErrorAt(value, `in %s, "expect" must be an array: write [%s]`, entry.Label, raw)
		}
		if err := listfile.Decode(source, entry, key, raw, &call); err != nil {
			return call, err
		}
	}
	call = call.normalized()
	invalid := call.validate()
	if invalid == nil {
		return call, nil
	}
	place := cmp.Or(entry.Members[invalid.key], entry.Value)
	if invalid.key == "expect" {
		place = &place.Value.(*hujson.Array).Elements[invalid.assertion]
	}
	return call, source.ErrorAt(place, "in %s, %s", entry.Label, invalid.text)
}

// Put replaces the call named oldName, or removes it if call is nil. With no
// oldName it adds the call, and makes the file if there is none. Server is
// written only to a file that has none. Comments and layout stay, and a file
// that cannot be read is not touched.
func Put(path string, server rawjson.Value, oldName string, call *Call) error {
	text, err := files.Read(path, files.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		text = []byte(emptyFile)
	} else if err != nil {
		return err
	}
	source, file, err := parse(path, text)
	if err != nil {
		return err
	}
	var entry rawjson.Value
	if call != nil {
		entry, err = file.entryFor(oldName, call.normalized())
		if err != nil {
			return err
		}
	}
	if err := source.Put(oldName, entry); err != nil {
		return err
	}
	if file.Server == nil && len(server) > 0 {
		if _, err := rawjson.ParseObject(server); err != nil {
			return fmt.Errorf("could not save the server: %w", err)
		}
		source.Insert("server", server)
	}
	text = source.Text()
	if _, _, err := parse(path, text); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return files.WriteBytes(path, text)
}

func (f File) entryFor(oldName string, call Call) (rawjson.Value, error) {
	if invalid := call.validate(); invalid != nil {
		return nil, errors.New(invalid.text)
	}
	if call.Name != oldName && slices.ContainsFunc(f.Calls, func(other Call) bool { return other.Name == call.Name }) {
		return nil, fmt.Errorf("%s already has a call named %q", f.Path, call.Name)
	}
	return rawjson.Encode(call)
}
