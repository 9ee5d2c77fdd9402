package config

import (
	"cmp"
	"regexp"
	"slices"

	"mcploupe/internal/base/rawjson"
)

// isGoose reports whether the value of "extensions" is goose's. Editors use that key for other things.
func isGoose(extensions fields) bool {
	return slices.ContainsFunc(extensions.Object, func(member rawjson.Member) bool {
		extension := fieldsOf(member.Value)
		return extension.get("cmd", "uri") != nil || isPartOfGoose(extension)
	})
}

// isPartOfGoose reports whether an extension is no server of its own.
func isPartOfGoose(extension fields) bool {
	return slices.Contains([]string{"builtin", "platform", "frontend"}, fold(extension.text("type")))
}

func (f *File) addGoose(from source, extensions fields) {
	from.client = goose
	for _, member := range extensions.Object {
		if !isPartOfGoose(fieldsOf(member.Value)) && !f.isOverLimit() {
			f.add(from.entry(member.Name, member.Value), "")
		}
	}
}

var gooseVariable = regexp.MustCompile(`\$\{\s*(\w+)\s*\}|\$([A-Za-z_]\w*)`)

// fromGoose returns an extension with the keys that other clients use.
func fromGoose(extension fields) fields {
	var env rawjson.Object
	values := map[string]string{}
	extension.pairs("envs", func(name, value string) {
		values[name] = value
		env = append(env, rawjson.Member{Name: name, Value: rawjson.Quote(value)})
	})
	// goose keeps these in its own keyring, so they must come from the user.
	for _, name := range extension.list("env_keys") {
		if _, isSet := values[name]; !isSet {
			values[name] = "${" + name + "}"
			env = append(env, rawjson.Member{Name: name, Value: rawjson.Quote(values[name])})
		}
	}
	// A remote extension has its variables for use in the URI and headers.
	fill := func(text string) rawjson.Value {
		return rawjson.Quote(extension.substitute(text, gooseVariable, func(parts []string) string {
			return cmp.Or(values[parts[1]+parts[2]], parts[0])
		}))
	}
	var headers rawjson.Object
	extension.pairs("headers", func(name, value string) {
		headers = append(headers, rawjson.Member{Name: name, Value: fill(value)})
	})
	extension.Object = extension.With("command", extension.get("cmd")).With("env", env.Raw()).
		With("url", fill(extension.text("uri"))).With("headers", headers.Raw())
	return extension
}
