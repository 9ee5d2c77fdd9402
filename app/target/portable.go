package target

import (
	"regexp"
	"strings"
)

var notInName = regexp.MustCompile(`\W+`)

// EnvName returns the name under which the environment would hold the variable.
func (v Variable) EnvName() string {
	if name := strings.TrimPrefix(v.Name, "env:"); !notInName.MatchString(name) {
		return name
	}
	return envName(bareName(v.Name))
}

func envName(name string) string {
	name = strings.ToUpper(notInName.ReplaceAllString(name, "_"))
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// Portable returns the target for writing to another file. Each literal credential
// becomes a reference, and what depends on the Origin's folder is filled in.
// Format returns the text for each reference, which is passed as it would be written here.
func (t Target) Portable(format func(variable Variable, written string) string) Target {
	var origin Origin
	if t.Origin != nil {
		origin = *t.Origin
	}
	t.Args = t.RequiredArgs() // other files cannot say that an argument is optional
	credentials := map[string]bool{}
	t = t.withCredentials(func(name, value string) string {
		if parts := reference.FindStringSubmatch(value); parts != nil && parts[0] == value {
			name = parts[1] // only its fallback was the credential
		} else {
			name = envName(name)
		}
		credentials[name] = true
		return "${" + name + "}"
	})
	rewrite := func(written string) string {
		name := reference.FindStringSubmatch(written)[1]
		if value, ok := origin.builtIn(name); ok {
			return value
		}
		variable := origin.variable(name)
		variable.Secret = variable.Secret || credentials[name]
		if variable.Secret {
			variable.Default = ""
		}
		return format(variable, written)
	}
	t.replaceReferences(rewrite)
	envFile := reference.ReplaceAllStringFunc(origin.EnvFile, rewrite)
	t.anchorPaths(origin)
	t.Origin = &Origin{EnvFile: origin.path(envFile)}
	return t
}
