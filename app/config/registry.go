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
			if f.isOverLimit() {
				return
			}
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
		inputs = append(inputs, r.nested(raw))
	}
	return inputs
}

func (r *registryEntry) readRemote() {
	r.server.Style = styleOf(r.fields, r.text("type", "transportType"))
	r.server.Header = http.Header{}
	r.server.URL = r.template(r.text("url"), r.fields, target.Optional{})
	if r.server.URL == "" {
		r.fail(errors.New("the remote has no url"))
	}
	for _, header := range r.each("headers") {
		name := header.text("name")
		if value, ok := r.value(header, "input:"+name, target.Optional{Place: target.InHeader, Name: name}); ok {
			r.server.Header[name] = []string{value}
		}
	}
}

func (r *registryEntry) readPackage() {
	var envNames []string
	for _, variable := range r.each("environmentVariables") {
		name := variable.text("name")
		if value, ok := r.value(variable, name, target.Optional{Place: target.InEnv, Name: name}); ok {
			r.server.Env = append(r.server.Env, name+"="+value)
		}
		envNames = append(envNames, name)
	}
	registry := r.text("registryType", "registryName")
	isImage := fold(registry) == "oci" || fold(registry) == "docker"
	name := r.text("identifier", "name")
	runtime := r.arguments("runtimeArguments", func(argument fields) bool {
		return fold(argument.text("format")) == "boolean" || isImage && dockerSwitch().MatchString(argument.text("name"))
	})
	if !isImage {
		runtime = withoutPackage(runtime, name)
	}
	packageArgs := r.arguments("packageArguments", func(fields) bool { return false })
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
	switch fold(registry) {
	case "npm":
		r.server.Command = "npx"
		r.server.Args = slices.Concat(withDefaults("-y"), pinned("@"), packageArgs)
	case "pypi":
		r.server.Command = "uvx"
		r.server.Args = slices.Concat(runtime, pinned("@"), packageArgs)
	case "oci", "docker":
		r.server.Command = "docker"
		r.server.Args = slices.Concat([]string{"run"}, r.dockerOptions(runtime, envNames), pinned(":"), packageArgs)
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

// withoutPackage returns the runtime's arguments without the package, which some publishers write as the last.
func withoutPackage(runtime []string, name string) []string {
	last := len(runtime) - 1
	if last < 0 || runtime[last] != name && !strings.HasPrefix(runtime[last], name+"@") {
		return runtime
	}
	if last > 0 && slices.Contains([]string{"--from", "--with", "--package", "-p"}, runtime[last-1]) {
		return runtime
	}
	return runtime[:last]
}

// arguments returns the words of a list. IsSwitch tells the named arguments whose value cannot be a word of its own.
func (r *registryEntry) arguments(list string, isSwitch func(argument fields) bool) (words []string) {
	for i, argument := range r.each(list) {
		name := argument.text("name")
		id := "input:" + cmp.Or(strings.TrimLeft(name, "-"), argument.text("valueHint"), fmt.Sprint("argument", i+1))
		switch kind := fold(argument.text("type")); {
		case kind == "positional":
			if value, ok := r.value(argument, id, target.Optional{Place: target.InArgs}); ok {
				words = append(words, value)
			}
		case kind != "named":
			r.fail(fmt.Errorf("in %s, the type %q is not named or positional", list, argument.text("type")))
		case isSwitch(argument) && (argument.get("value", "default") != nil || argument.is("isRequired")):
			value := r.template(argument.text("value", "default"), argument, target.Optional{Place: target.InArgs})
			words = append(words, switchWord(name, value))
		default:
			words = append(words, r.namedArgument(argument, id)...)
		}
	}
	return words
}

func (r *registryEntry) namedArgument(argument fields, id string) []string {
	name := argument.text("name")
	if value, ok := r.value(argument, id, target.Optional{Place: target.InArgs, Name: name}); ok {
		return []string{name, value}
	}
	if argument.get("isRequired", "valueHint", "placeholder", "format", "description", "choices") == nil {
		return []string{name} // a flag with no value
	}
	return nil
}

// value returns an input's fixed value, or a reference to it. An optional one with no default has none.
// Setting says where the value goes.
func (r *registryEntry) value(input fields, name string, setting target.Optional) (text string, ok bool) {
	if input.get("value") != nil {
		return r.template(input.text("value"), input, setting), true
	}
	if input.get("default") == nil && !input.is("isRequired") {
		return "", false
	}
	return r.reference(input, name), true
}

var notInInput = regexp.MustCompile(`[^\w.-]+`)

func inputName(id string) string { return "input:" + notInInput.ReplaceAllString(id, "_") }

func (r *registryEntry) reference(input fields, name string) string {
	if id, ok := strings.CutPrefix(name, "input:"); ok {
		name = inputName(id)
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

var placeholder = regexp.MustCompile(`\{([^{}]+)\}`)

// template replaces each {name} declared in holder's variables with its value, or a reference to it.
// A setting that has a Place is noted as optional if a variable in it is.
func (r *registryEntry) template(text string, holder fields, setting target.Optional) string {
	values := map[string]string{}
	required := holder.text("isRequired")
	for _, member := range holder.object("variables").Object {
		variable := holder.nested(member.Value)
		values[member.Name] = variable.text("value")
		if values[member.Name] != "" {
			continue
		}
		setting.Variable = inputName(member.Name)
		values[member.Name] = r.reference(variable, setting.Variable)
		// Where neither says whether it is required, asking is safer than leaving it out.
		answers := []string{strings.ToLower(required), strings.ToLower(variable.text("isRequired"))}
		isOptional := slices.Contains(answers, "false") && !slices.Contains(answers, "true")
		if isOptional && setting.Place != "" && variable.get("default") == nil {
			r.server.Origin.Optional = append(r.server.Origin.Optional, setting)
		}
	}
	return holder.substitute(text, placeholder, func(parts []string) string { return cmp.Or(values[parts[1]], parts[0]) })
}
