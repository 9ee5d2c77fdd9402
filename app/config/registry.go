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
	// A package runs in the working folder, not in the folder of server.json.
	from.origin.Folder = ""
	for _, list := range []string{"packages", "remotes"} {
		for _, raw := range rawjson.Elements(document.get(list)) {
			entry := registryEntry{fieldsOf(raw), from.target(name)}
			if list == "packages" {
				entry.readPackage()
			} else {
				entry.readRemote()
			}
			f.add(Entry{Name: name, Target: entry.server, Err: *entry.err}, entry.text("registryType", "type"))
		}
	}
}

// registryEntry is one package or remote, and the target built from it.
type registryEntry struct {
	fields
	server target.Target
}

func (r *registryEntry) each(list string) (inputs []fields) {
	for _, raw := range rawjson.Elements(r.get(list)) {
		inputs = append(inputs, fields{rawjson.Members(raw), r.err})
	}
	return inputs
}

func (r *registryEntry) readRemote() {
	r.server.Style = styleOf(r.fields, r.text("type", "transportType"))
	r.server.Header = http.Header{}
	r.server.URL = r.template(r.text("url"), r.fields)
	if r.server.URL == "" {
		r.fail(errors.New("the remote has no url"))
	}
	for _, header := range r.each("headers") {
		if value, ok := r.value(header, "input:"+header.text("name")); ok {
			r.server.Header[header.text("name")] = []string{value}
		}
	}
}

func (r *registryEntry) readPackage() {
	var envFlags []string
	for _, variable := range r.each("environmentVariables") {
		name := variable.text("name")
		if value, ok := r.value(variable, name); ok {
			r.server.Env = append(r.server.Env, name+"="+value)
		}
		envFlags = append(envFlags, "-e", name)
	}
	runtime := r.arguments("runtimeArguments")
	packageArgs := r.arguments("packageArguments")
	name := r.text("identifier", "name")
	version := r.text("version")
	pinned := func(separator string) []string {
		hasTag := strings.Contains(name[strings.LastIndexByte(name, '/')+1:], ":")
		if version == "" || hasTag || slices.Contains(runtime, "--from") {
			return []string{name}
		}
		return []string{name + separator + version}
	}
	// withDefaults returns the runtime's arguments, preceded by those of the words that they lack.
	withDefaults := func(words ...string) []string {
		isGiven := func(word string) bool { return slices.Contains(runtime, word) }
		return append(slices.DeleteFunc(words, isGiven), runtime...)
	}
	switch registry := r.text("registryType", "registryName"); fold(registry) {
	case "npm":
		r.server.Command = "npx"
		r.server.Args = slices.Concat(withDefaults("-y"), pinned("@"), packageArgs)
	case "pypi":
		r.server.Command = "uvx"
		r.server.Args = slices.Concat(runtime, pinned("@"), packageArgs)
	case "oci", "docker":
		runtime = slices.DeleteFunc(runtime, func(word string) bool { return word == "run" })
		r.server.Command = "docker"
		r.server.Args = slices.Concat([]string{"run"}, withDefaults("-i", "--rm"), envFlags, pinned(":"), packageArgs)
	case "nuget":
		r.server.Command = "dnx"
		r.server.Args = slices.Concat(withDefaults("--yes"), pinned("@"), []string{"--"}, packageArgs)
	default:
		r.fail(fmt.Errorf("a package of type %q must be installed by hand; npm, pypi, oci and nuget can be run", registry))
	}
	if name == "" {
		r.fail(errors.New("the package has no identifier"))
	}
	transport := r.object("transport")
	if kind := transport.text("type"); fold(kind) != "" && fold(kind) != "stdio" {
		r.fail(fmt.Errorf("the package uses %s: start it yourself, and connect to %s", kind, transport.text("url")))
	}
}

func (r *registryEntry) arguments(list string) (words []string) {
	for i, argument := range r.each(list) {
		name := argument.text("name")
		id := cmp.Or(strings.TrimLeft(name, "-"), argument.text("valueHint"), fmt.Sprint("argument", i+1))
		value, ok := r.value(argument, "input:"+id)
		kind := fold(argument.text("type"))
		switch named := kind == "named"; {
		case !named && kind != "positional":
			r.fail(fmt.Errorf("in %s, the type %q is not named or positional", list, argument.text("type")))
		case named && ok:
			words = append(words, name, value)
		case ok:
			words = append(words, value)
		case named && argument.get("valueHint", "format", "description", "choices") == nil:
			words = append(words, name) // a flag with no value
		}
	}
	return words
}

// value returns an input's fixed value, or a reference to it. An optional one with no default has none.
func (r *registryEntry) value(input fields, name string) (text string, ok bool) {
	if input.get("value") != nil {
		return r.template(input.text("value"), input), true
	}
	if input.get("default") == nil && !input.is("isRequired") {
		return "", false
	}
	return r.reference(input, name), true
}

var notInInput = regexp.MustCompile(`[^\w.-]+`)

func (r *registryEntry) reference(input fields, name string) string {
	if id, ok := strings.CutPrefix(name, "input:"); ok {
		name = "input:" + notInInput.ReplaceAllString(id, "_")
	}
	variable := target.Variable{
		Name:        name,
		Description: input.text("description"),
		Default:     input.text("default"),
		Secret:      input.is("isSecret"),
	}
	r.server.Origin.Inputs = append(r.server.Origin.Inputs, variable)
	if input.get("default") != nil && !variable.Secret && !strings.Contains(variable.Default, "}") {
		return "${" + name + ":-" + variable.Default + "}"
	}
	return "${" + name + "}"
}

// template replaces each {name} declared in holder's variables with its value, or a reference to it.
func (r *registryEntry) template(text string, holder fields) string {
	for _, member := range holder.object("variables").Object {
		variable := fields{rawjson.Members(member.Value), r.err}
		value := variable.text("value")
		if value == "" {
			value = r.reference(variable, "input:"+member.Name)
		}
		text = strings.ReplaceAll(text, "{"+member.Name+"}", value)
	}
	return text
}
