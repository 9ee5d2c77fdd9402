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
	if name = strings.ToUpper(notInName.ReplaceAllString(name, "_")); name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// Portable returns the target for writing to another file. Each literal credential
// becomes a reference, and what depends on the Origin's folder is filled in.
// Spell gives the text for each reference, which is passed as it would be written here.
func (t Target) Portable(spell func(variable Variable, written string) string) Target {
	var origin Origin
	if t.Origin != nil {
		origin = *t.Origin
	}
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
	places := t.places()
	envFile := origin.EnvFile
	for _, place := range append(places, place{text: &envFile}) {
		*place.text = reference.ReplaceAllStringFunc(*place.text, func(written string) string {
			name := reference.FindStringSubmatch(written)[1]
			if value, ok := origin.builtIn(name); ok {
				return value
			}
			variable := origin.variable(name)
			if variable.Secret = variable.Secret || credentials[name]; variable.Secret {
				variable.Default = ""
			}
			return spell(variable, written)
		})
	}
	t.anchorPaths(origin)
	t.Origin = &Origin{EnvFile: origin.path(envFile)}
	return t
}
