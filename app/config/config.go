// Package config reads the servers in other clients' configuration files, and
// writes a server as such a file. It never starts a server or changes a file.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mcploupe/app/target"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/rawjson"
)

// Entry is one server of a file.
type Entry struct {
	Name string
	// Target has an Origin. Its variables are not expanded yet.
	Target   target.Target
	Disabled bool
	// Err says why this entry cannot be used. Other entries are not affected.
	Err error
}

// ErrInExtension is the Err of an entry that is valid, but does not say how to start its server.
var ErrInExtension = errors.New("its command is in a Zed extension, and must be given by hand")

const maxEntries = 10_000

// File is a configuration file, with its servers in their written order.
type File struct {
	// Client is the application that owns the file, or "" if the path does not tell.
	Client  string
	Path    string
	Entries []Entry
	// Err says why the file cannot be read.
	Err error

	// uses counts how often each name was wanted.
	uses map[string]int
}

// Load reads a file in any supported client's format.
func Load(path string) File {
	from := sourceAt(path)
	file := File{Client: from.client, Path: from.origin.File, uses: map[string]int{}}
	text, err := files.Read(path, files.MaxBytes)
	if err != nil {
		file.Err = err
		return file
	}
	if err := file.parse(from, text); err != nil {
		file.Err = fmt.Errorf("%s: %w", path, err)
	}
	return file
}

func (f *File) parse(from source, text []byte) error {
	document, err := parse(f.Path, text)
	if err == nil && document != nil {
		err = f.read(from, document)
	}
	if f.isOverLimit() {
		f.Entries = nil
		return fmt.Errorf("the file has more servers than the limit of %d", maxEntries)
	}
	return err
}

func (f *File) read(from source, document rawjson.Value) error {
	if rawjson.Kind(document) != '{' {
		return errors.New("the configuration must be an object, not " + rawjson.Describe(document))
	}
	top := fieldsOf(document)
	if wrapped := top.object("server"); isRegistry(wrapped) {
		top = wrapped
	}
	if isRegistry(top) {
		f.addRegistry(from, top)
		return nil
	}
	if extensions := top.object("extensions"); isGoose(extensions) {
		f.addGoose(from, extensions)
		return nil
	}
	editor := top.object("mcp")
	if isOpenCode(editor) {
		f.addAll(source{openCode, from.origin}, editor.Raw(), "")
		editor.Object = nil
	}
	from.origin.Inputs = append(inputs(top), inputs(editor)...)
	roots := rawjson.Object{
		{Name: "mcpServers", Value: top.get("mcpServers")},
		{Name: "servers", Value: top.get("servers")},
		{Name: "context_servers", Value: top.get("context_servers")},
		{Name: "mcp.servers", Value: top.get("mcp.servers")},
		{Name: "mcp.servers", Value: editor.get("servers")},
	}
	roots = slices.DeleteFunc(roots, func(root rawjson.Member) bool { return root.Value == nil })
	for _, root := range roots {
		if kind := rawjson.Kind(root.Value); kind != '{' && kind != '[' {
			return fmt.Errorf("%s must be an object, not %s", root.Name, rawjson.Describe(root.Value))
		}
		f.addAll(from, root.Value, "")
	}
	for _, project := range rawjson.Members(top.get("projects")) {
		from.origin.Folder = project.Name
		f.addAll(from, fieldsOf(project.Value).get("mcpServers"), project.Name)
	}
	if len(roots) == 0 && len(f.Entries) == 0 && !strings.EqualFold(filepath.Base(f.Path), "settings.json") {
		f.addBare(from, top)
	}
	return nil
}

// addBare reads a file with no top-level key such as mcpServers: one entry, or a map of entries.
func (f *File) addBare(from source, top fields) {
	isEntry := func(member rawjson.Member) bool {
		entry := fieldsOf(member.Value)
		return entry.get("command") != nil || entry.get(urlKeys...) != nil ||
			entry.object("transport").get("command", "url") != nil
	}
	if rawjson.Kind(top.get(append([]string{"command"}, urlKeys...)...)) == '"' {
		_, fileName := filepath.Split(f.Path)
		name := cmp.Or(rawjson.Text(top.get("name")), strings.TrimSuffix(fileName, filepath.Ext(fileName)))
		f.add(from.entry(name, top.Raw()), "")
	} else if slices.ContainsFunc(top.Object, isEntry) {
		f.addAll(from, top.With("$schema", nil).With("inputs", nil).Raw(), "")
	}
}

func (f *File) addAll(from source, servers rawjson.Value, qualifier string) {
	for _, server := range rawjson.Members(servers) {
		if f.isOverLimit() {
			return
		}
		f.add(from.entry(server.Name, server.Value), qualifier)
	}
	for _, server := range rawjson.Elements(servers) {
		if f.isOverLimit() {
			return
		}
		f.add(from.entry(cmp.Or(rawjson.Text(fieldsOf(server).get("name")), "server"), server), qualifier)
	}
}

func (f *File) isOverLimit() bool { return len(f.Entries) > maxEntries }

// add appends an entry. If its name is taken, the qualifier or a number is added to the name.
func (f *File) add(entry Entry, qualifier string) {
	name := entry.Name
	if f.uses[name] > 0 && qualifier != "" {
		entry.Name = name + " (" + qualifier + ")"
	}
	for f.uses[entry.Name] > 0 {
		f.uses[name]++
		entry.Name = fmt.Sprintf("%s (%d)", name, f.uses[name])
	}
	f.uses[entry.Name] = 1
	entry.Target.Origin.Name = entry.Name
	f.Entries = append(f.Entries, entry)
}

func (f File) index(name string) int {
	return slices.IndexFunc(f.Entries, func(entry Entry) bool { return entry.Name == name })
}

// Entry returns the server of that name, or the only server if name is "". Its Err names the file.
func (f File) Entry(name string) Entry {
	at := f.index(name)
	inExtension := func(entry Entry) bool { return errors.Is(entry.Err, ErrInExtension) }
	choices := slices.DeleteFunc(slices.Clone(f.Entries), inExtension)
	if name == "" && len(choices) == 1 {
		at = f.index(choices[0].Name)
	} else if name == "" && len(choices) == 0 && len(f.Entries) > 0 {
		at = 0 // its error says why there is nothing to choose
	}
	if at >= 0 {
		entry := f.Entries[at]
		entry.Err = f.Explain(entry.Name, entry.Err)
		return entry
	}
	var names []string
	for _, entry := range f.Entries {
		names = append(names, fmt.Sprintf("%q", entry.Name))
	}
	err := fmt.Errorf("%s has no server %q; choose one of %s", f.Path, name, strings.Join(names, ", "))
	if len(names) == 0 {
		err = fmt.Errorf("%s has no servers", f.Path)
	} else if name == "" {
		err = fmt.Errorf("%s has several servers; choose one of %s", f.Path, strings.Join(names, ", "))
	}
	return Entry{Name: name, Target: target.Default(), Err: cmp.Or(f.Err, err)}
}

// Explain adds the file and the server's name to an entry's error, if it has one.
func (f File) Explain(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: the server %q: %w", f.Path, name, err)
}

// ParseEntry reads one entry from the file at path. Besides the format
// of mcpServers, it accepts {"config": FILE, "name": NAME} for another file's entry.
func ParseEntry(name string, raw rawjson.Value, path string) Entry {
	entry := fieldsOf(raw)
	other := filepath.FromSlash(rawjson.Text(entry.get("config")))
	if other == "" {
		return sourceAt(path).entry(name, raw)
	}
	if !filepath.IsAbs(other) {
		other = filepath.Join(filepath.Dir(path), other)
	}
	return Load(other).Entry(rawjson.Text(entry.get("name")))
}

// inputs reads the values that a VS Code configuration prompts for.
func inputs(section fields) (variables []target.Variable) {
	for _, raw := range rawjson.Elements(section.get("inputs")) {
		input := fieldsOf(raw)
		variables = append(variables, target.Variable{
			Name:        "input:" + input.text("id"),
			Description: input.text("description"),
			Default:     input.text("default"),
			Secret:      input.is("password"),
		})
	}
	return variables
}
