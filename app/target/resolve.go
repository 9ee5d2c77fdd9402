package target

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"mcploupe/internal/base/files"
	"mcploupe/internal/base/secret"
)

// Origin is the entry of a configuration file that a target was read from.
type Origin struct {
	File string `json:"file"`
	Name string `json:"name"`
	// Folder is ${workspaceFolder}, the base of relative paths, and where a
	// command runs unless it says otherwise. With "" it is the working directory.
	Folder   string     `json:"folder,omitzero"`
	EnvFile  string     `json:"envFile,omitzero"`
	Inputs   []Variable `json:"inputs,omitempty"`
	Optional []Optional `json:"optional,omitempty"`
	// Warnings name the parts of the entry that are passed over.
	Warnings []string `json:"warnings,omitempty"`
}

// IsPasted reports whether the target is from pasted configuration, and so has no file to follow.
func (t Target) IsPasted() bool { return t.Origin != nil && t.Origin.File == "" }

// Variable is a value that a target refers to.
type Variable struct {
	// Name is as in the text, such as "input:key" or "API_KEY".
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	// Default is what to suggest when asking. Resolve does not use it.
	Default string `json:"default,omitzero"`
	Secret  bool   `json:"secret,omitzero"`
}

// MissingError lists the variables that have no value.
type MissingError struct {
	Variables []Variable
}

func (e *MissingError) Error() string {
	var names []string
	for _, variable := range e.Variables {
		names = append(names, variable.Name)
	}
	return "there is no value for " + strings.Join(names, ", ")
}

// reference matches ${NAME}, ${kind:name} and ${NAME:-fallback}, and leaves a shell's other forms alone.
var reference = regexp.MustCompile(`\$\{(/|[A-Za-z_]\w*(?::[^-}][^:}]*)?)(:-[^}]*)?\}`)

// variable describes a name that a reference has.
func (o Origin) variable(name string) Variable {
	variable := Variable{Name: name}
	if i := slices.IndexFunc(o.Inputs, func(input Variable) bool { return input.Name == name }); i >= 0 {
		variable = o.Inputs[i]
	}
	variable.Secret = variable.Secret || secret.IsName(bareName(name))
	return variable
}

// bareName returns "key" for "input:key".
func bareName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// builtIn returns the value of a variable that editors define.
func (o Origin) builtIn(name string) (value string, ok bool) {
	var err error
	switch name {
	case "workspaceFolder", "workspaceRoot":
		value, err = filepath.Abs(o.Folder)
	case "workspaceFolderBasename":
		value, err = filepath.Abs(o.Folder)
		value = filepath.Base(value)
	case "userHome":
		value, err = os.UserHomeDir()
	case "pathSeparator", "/":
		value = string(filepath.Separator)
	}
	return value, value != "" && err == nil
}

// isUnderHome reports whether a path starts with ~ and a separator.
func isUnderHome(path string) bool { return strings.HasPrefix(filepath.ToSlash(path), "~/") }

// path makes a path of the entry independent of where its file is.
func (o Origin) path(path string) string {
	if home, ok := o.builtIn("userHome"); ok && (path == "~" || isUnderHome(path)) {
		return home + path[1:]
	}
	if path == "" || filepath.IsAbs(path) || withScheme.MatchString(path) || strings.HasPrefix(path, "${") {
		return path
	}
	return filepath.Join(o.Folder, path)
}

func (t *Target) anchorPaths(origin Origin) {
	for _, path := range t.paths() {
		*path = origin.path(*path)
	}
	if t.Command != "" {
		t.Dir = cmp.Or(t.Dir, origin.Folder)
	}
	if isUnderHome(t.Command) {
		t.Command = origin.path(t.Command)
	}
}

// Resolve returns the target as it is run: with its variables expanded, its
// envFile read and its masks filled. Given is by Variable.Name, and wins over
// the envFile and the environment. Missing values give a *MissingError.
func (t Target) Resolve(given map[string]string) (Target, error) {
	values := resolver{given: given, secrets: slices.Clone(t.filled)}
	resolved := t.clone()
	if t.Origin != nil {
		values.origin = *t.Origin
		if err := values.readEnvFile(); err != nil {
			return t, err
		}
		resolved = t.withoutOptional(values.hasValue)
		resolved.Origin = nil
		resolved.replaceReferences(values.expand)
		resolved.anchorPaths(values.origin)
	}
	resolved = resolved.withMasksFilled(func(name string) string {
		value, ok := given[name]
		return values.use(Variable{Name: name, Secret: true}, value, ok)
	})
	if len(values.missing) > 0 {
		return t, &MissingError{values.missing}
	}
	for _, name := range slices.Sorted(maps.Keys(values.file)) {
		isSet := slices.ContainsFunc(resolved.Env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
		if t.Command != "" && !isSet {
			resolved.Env = append(resolved.Env, name+"="+values.file[name])
		}
	}
	resolved.filled = values.secrets
	if t.Origin != nil {
		resolved.Header = canonical(resolved.Header)
	}
	return resolved, nil
}

type resolver struct {
	origin      Origin
	given, file map[string]string
	missing     []Variable
	secrets     []string
}

func (r *resolver) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		parts := reference.FindStringSubmatch(written)
		value, ok := r.lookUp(parts[1])
		if fallback, has := strings.CutPrefix(parts[2], ":-"); has && value == "" {
			value = fallback
			ok = true
		}
		return r.use(r.origin.variable(parts[1]), value, ok)
	})
}

func (r *resolver) hasValue(name string) bool {
	value, _ := r.lookUp(name)
	return strings.TrimSpace(value) != ""
}

func (r *resolver) lookUp(name string) (string, bool) {
	for _, key := range []string{name, bareName(name)} {
		if value, ok := r.given[key]; ok {
			return value, true
		}
	}
	if value, ok := r.origin.builtIn(name); ok {
		return value, true
	}
	name = strings.TrimPrefix(name, "env:")
	if value, ok := r.file[name]; ok {
		return value, true
	}
	return os.LookupEnv(name)
}

// use returns a value, and notes it if it is missing or secret.
func (r *resolver) use(variable Variable, value string, found bool) string {
	if !found && !slices.Contains(r.missing, variable) {
		r.missing = append(r.missing, variable)
	} else if found && variable.Secret {
		r.secrets = append(r.secrets, value)
	}
	return value
}

// quotedContent matches the part of godotenv's errors that quotes the file, which may hold credentials.
var quotedContent = regexp.MustCompile(`(?s) near .*|(quoted value).*`)

func (r *resolver) readEnvFile() error {
	path := r.origin.path(r.expand(r.origin.EnvFile))
	if path == "" || len(r.missing) > 0 {
		return nil
	}
	text, err := files.Read(path, files.MaxBytes)
	if err != nil {
		return fmt.Errorf("cannot read the envFile: %w", err)
	}
	r.file, err = godotenv.UnmarshalBytes(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if err != nil {
		return fmt.Errorf("the envFile %s has an %s", path, quotedContent.ReplaceAllString(err.Error(), "$2"))
	}
	if _, nameless := r.file[""]; nameless {
		return fmt.Errorf("the envFile %s has a line that is not KEY=VALUE", path)
	}
	return nil
}

// canonical returns the header with its names as net/http looks them up.
func canonical(written http.Header) http.Header {
	header := http.Header{}
	for name, values := range written {
		for _, value := range values {
			header.Add(name, value)
		}
	}
	return header
}
