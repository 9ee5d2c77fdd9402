package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"mcploupe/app/target"
	"mcploupe/internal/base/rawjson"
)

// isRegistry reports whether a document is a registry's server.json.
func isRegistry(document fields) bool {
	return document.get("name") != nil && rawjson.Kind(document.get("packages", "remotes")) == '['
}

// addRegistry adds an entry for each package and each remote.
func (f *File) addRegistry(from source, document fields) {
	name := document.text("name")
	// A package runs where the user is, not beside its description.
	from.origin.Folder = ""
	for _, list := range []string{"packages", "remotes"} {
		for _, raw := range rawjson.Elements(document.get(list)) {
			way := registryWay{fieldsOf(raw), from.target(name)}
			if list == "packages" {
				way.readPackage()
			} else {
				way.readRemote()
			}
			f.add(Entry{Name: name, Target: way.server, Err: *way.fault}, way.text("registryType", "type"))
		}
	}
}

// registryWay is one package or remote, and the target that is being made of it.
type registryWay struct {
	fields
	server target.Target
}

func (w *registryWay) each(list string) (inputs []fields) {
	for _, raw := range rawjson.Elements(w.get(list)) {
		inputs = append(inputs, fields{rawjson.Members(raw), w.fault})
	}
	return inputs
}

func (w *registryWay) readRemote() {
	w.server.Style, w.server.Header = styleOf(w.fields, w.text("type", "transportType")), http.Header{}
	if w.server.URL = w.template(w.text("url"), w.fields); w.server.URL == "" {
		w.fail(errors.New("the remote has no url"))
	}
	for _, header := range w.each("headers") {
		if value, ok := w.value(header, "input:"+header.text("name")); ok {
			w.server.Header[header.text("name")] = []string{value}
		}
	}
}

func (w *registryWay) readPackage() {
	var passed []string
	for _, variable := range w.each("environmentVariables") {
		name := variable.text("name")
		if value, ok := w.value(variable, name); ok {
			w.server.Env = append(w.server.Env, name+"="+value)
		}
		passed = append(passed, "-e", name)
	}
	runtime, own := w.arguments("runtimeArguments"), w.arguments("packageArguments")
	name, version := w.text("identifier", "name"), w.text("version")
	pinned := func(separator string) []string {
		if version == "" || slices.Contains(runtime, "--from") || strings.Contains(name[strings.LastIndexByte(name, '/')+1:], ":") {
			return []string{name}
		}
		return []string{name + separator + version}
	}
	// before puts first the words that the runtime's arguments lack.
	before := func(words ...string) []string {
		return append(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(runtime, word) }), runtime...)
	}
	switch registry := w.text("registryType", "registryName"); fold(registry) {
	case "npm":
		w.server.Command, w.server.Args = "npx", slices.Concat(before("-y"), pinned("@"), own)
	case "pypi":
		w.server.Command, w.server.Args = "uvx", slices.Concat(runtime, pinned("@"), own)
	case "oci", "docker":
		runtime = slices.DeleteFunc(runtime, func(word string) bool { return word == "run" })
		w.server.Command, w.server.Args = "docker", slices.Concat([]string{"run"}, before("-i", "--rm"), passed, pinned(":"), own)
	case "nuget":
		w.server.Command, w.server.Args = "dnx", slices.Concat(before("--yes"), pinned("@"), []string{"--"}, own)
	default:
		w.fail(fmt.Errorf("a package of type %q must be installed by hand; npm, pypi, oci and nuget can be run", registry))
	}
	if name == "" {
		w.fail(errors.New("the package has no identifier"))
	}
	if way := w.object("transport"); !slices.Contains([]string{"", "stdio"}, fold(way.text("type"))) {
		w.fail(fmt.Errorf("the package speaks %s: start it yourself, and connect to %s", way.text("type"), way.text("url")))
	}
}

func (w *registryWay) arguments(list string) (words []string) {
	for i, argument := range w.each(list) {
		name := argument.text("name")
		value, ok := w.value(argument, "input:"+cmp.Or(strings.TrimLeft(name, "-"), argument.text("valueHint"), fmt.Sprint("argument", i+1)))
		kind := fold(argument.text("type"))
		switch named := kind == "named"; {
		case !named && kind != "positional":
			w.fail(fmt.Errorf("in %s, the type %q is not named or positional", list, argument.text("type")))
		case named && ok:
			words = append(words, name, value)
		case ok:
			words = append(words, value)
		case named && argument.get("valueHint", "format", "description", "choices") == nil:
			words = append(words, name) // a switch
		}
	}
	return words
}

// value returns an input's fixed value, or a reference to it. An optional one with no default has none.
func (w *registryWay) value(input fields, name string) (text string, ok bool) {
	if input.get("value") != nil {
		return w.template(input.text("value"), input), true
	}
	if input.get("default") == nil && !input.is("isRequired") {
		return "", false
	}
	return w.reference(input, name), true
}

var notInInput = regexp.MustCompile(`[^\w.-]+`)

func (w *registryWay) reference(input fields, name string) string {
	if id, ok := strings.CutPrefix(name, "input:"); ok {
		name = "input:" + notInInput.ReplaceAllString(id, "_")
	}
	variable := target.Variable{Name: name, Description: input.text("description"), Default: input.text("default"), Secret: input.is("isSecret")}
	w.server.Origin.Inputs = append(w.server.Origin.Inputs, variable)
	if input.get("default") != nil && !variable.Secret && !strings.Contains(variable.Default, "}") {
		return "${" + name + ":-" + variable.Default + "}"
	}
	return "${" + name + "}"
}

// template turns each {name} that the holder's variables have into a reference.
func (w *registryWay) template(text string, holder fields) string {
	for _, member := range holder.object("variables").Object {
		variable := fields{rawjson.Members(member.Value), w.fault}
		value := variable.text("value")
		if value == "" {
			value = w.reference(variable, "input:"+member.Name)
		}
		text = strings.ReplaceAll(text, "{"+member.Name+"}", value)
	}
	return text
}
