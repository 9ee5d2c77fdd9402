package target

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/secret"
)

// place is one text of a target, which may hold credentials and variables.
type place struct {
	text *string
	// name is what a credential here is called, unless the text itself names it.
	name string
}

func (t Target) clone() Target {
	t.Args, t.Env, t.Roots, t.Header = slices.Clone(t.Args), slices.Clone(t.Env), slices.Clone(t.Roots), t.Header.Clone()
	return t
}

// places returns every text, in a fixed order.
func (t *Target) places() []place {
	places := []place{{&t.Command, "command"}, {&t.URL, "url"}, {&t.OAuth.Secret, "client-secret"}, {&t.OAuth.ID, "client-id"}}
	for i := range t.Args {
		name := "argument"
		if i > 0 && flagWord.MatchString(t.Args[i-1]) {
			name = t.Args[i-1]
		}
		places = append(places, place{&t.Args[i], name})
	}
	for i, pair := range t.Env {
		places = append(places, place{&t.Env[i], strings.TrimSuffix(assignment.FindString(pair), "=")})
	}
	for _, name := range slices.Sorted(maps.Keys(t.Header)) {
		for i := range t.Header[name] {
			places = append(places, place{&t.Header[name][i], name})
		}
	}
	for _, path := range t.paths() {
		places = append(places, place{path, "path"})
	}
	return places
}

// paths returns the settings that name a file or folder.
func (t *Target) paths() []*string {
	paths := []*string{&t.Dir, &t.Listeners, &t.CACert, &t.ClientCert, &t.ClientKey, &t.OAuth.KeyFile}
	for i := range t.Roots {
		paths = append(paths, &t.Roots[i])
	}
	return paths
}

var (
	flagWord     = regexp.MustCompile(`^--?[\w-]+$`)
	keyBefore    = regexp.MustCompile(`([\w.-]+)(?:=|: +)(?:\w+ )?$`)
	schemeBefore = regexp.MustCompile(`^\w+ `)
)

// Masked returns the target with a mask for each literal credential. References stay readable.
func (t Target) Masked() Target {
	return t.withCredentials(func(_, _ string) string { return secret.Mask })
}

// withCredentials replaces each literal credential.
func (t Target) withCredentials(replace func(name, value string) string) Target {
	var masker secret.Masker
	masked := t.clone()
	masked.URL, masked.Header, masked.OAuth.Secret = masker.URL(t.URL), masker.Header(t.Header), masker.Value("secret", t.OAuth.Secret)
	masked.Args, masked.Env = masker.Words(t.Args), masker.Words(t.Env)
	filled := secret.NewSet(slices.DeleteFunc(slices.Clone(t.filled), func(value string) bool { return strings.Contains(secret.Mask, value) }))
	for _, place := range masked.places() {
		*place.text = filled.Text(*place.text)
	}
	return t.replaceUnder(masked, replace)
}

// withMasksFilled replaces each mask, under the name that withCredentials gave it.
func (t Target) withMasksFilled(fill func(name string) string) Target {
	return t.replaceUnder(t, func(name, _ string) string { return fill(name) })
}

// replaceUnder replaces what stands in t where masked has a mask. No two get the same name.
func (t Target) replaceUnder(masked Target, replace func(name, value string) string) Target {
	t = t.clone()
	views, uses := masked.places(), map[string]int{}
	for i, place := range t.places() {
		text, parts := *place.text, strings.Split(*views[i].text, secret.Mask)
		result, start := parts[0], len(parts[0])
		for j, after := range parts[1:] {
			end := len(text) - len(after)
			if j < len(parts)-2 {
				// The credential is empty only if the rest is not found beyond it.
				end = start + 1 + strings.Index(text[min(start+1, len(text)):], after)
			}
			value := text[start:end]
			if value != "" && !onlyReferences(text, start, end) {
				// In an address, the colon of ${USER:-me}@host looks like the start of a password.
				cut := min(start-referenceStart(text, start), len(parts[j]))
				result, value = result[:len(result)-cut], text[start-cut:end]
				name := views[i].name
				if key := keyBefore.FindStringSubmatch(parts[j][:len(parts[j])-cut]); key != nil {
					name = key[1]
				}
				name = cmp.Or(strings.TrimLeft(name, "-"), "argument")
				if uses[name]++; uses[name] > 1 {
					name = fmt.Sprintf("%s_%d", name, uses[name])
				}
				value = replace(name, value)
			}
			result, start = result+value+after, end+len(after)
		}
		*place.text = result
	}
	return t
}

// onlyReferences reports whether a part of text, but for a scheme such as Bearer,
// is made of references. One with a fallback does not count, as that may be the credential.
func onlyReferences(text string, start, end int) bool {
	start += len(schemeBefore.FindString(text[start:end]))
	found := false
	for _, span := range reference.FindAllStringSubmatchIndex(text, -1) {
		if span[0] <= start && start < span[1] && span[5]-span[4] <= len(":-") {
			start, found = span[1], true
		}
	}
	return found && start >= end
}

// referenceStart returns where the reference around a position starts, or else that position.
func referenceStart(text string, position int) int {
	for _, span := range reference.FindAllStringIndex(text, -1) {
		if span[0] < position && position < span[1] && !strings.Contains(text[span[0]:span[1]], secret.Mask) {
			return span[0]
		}
	}
	return position
}

func isReference(text string) bool { return onlyReferences(text, 0, len(text)) }
