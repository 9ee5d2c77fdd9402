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

// field is one text of a target, which may hold credentials and variables.
type field struct {
	text *string
	// name is what a credential here is called, unless the text itself names it.
	name string
}

func (t Target) clone() Target {
	t.Args = slices.Clone(t.Args)
	t.Env = slices.Clone(t.Env)
	t.Roots = slices.Clone(t.Roots)
	t.Header = t.Header.Clone()
	return t
}

// fields returns every text, in a fixed order.
func (t *Target) fields() []field {
	fields := []field{
		{&t.Command, "command"}, {&t.URL, "url"}, {&t.OAuth.Secret, "client-secret"}, {&t.OAuth.ID, "client-id"},
		{&t.OAuth.IDPIssuer, "idp-issuer"}, {&t.OAuth.IDPClientID, "idp-client-id"},
		{&t.OAuth.IDPSecret, "idp-client-secret"}, {&t.OAuth.IDToken, "id-token"},
	}
	for i := range t.Args {
		name := "argument"
		if i > 0 && flagWord.MatchString(t.Args[i-1]) {
			name = t.Args[i-1]
		}
		fields = append(fields, field{&t.Args[i], name})
	}
	for i, pair := range t.Env {
		fields = append(fields, field{&t.Env[i], strings.TrimSuffix(assignment.FindString(pair), "=")})
	}
	for _, name := range slices.Sorted(maps.Keys(t.Header)) {
		for i := range t.Header[name] {
			fields = append(fields, field{&t.Header[name][i], name})
		}
	}
	for _, path := range t.paths() {
		fields = append(fields, field{path, "path"})
	}
	return append(fields, field{&t.Profile.Meta, "meta"})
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
	masked.URL = masker.URL(t.URL)
	masked.Header = masker.Header(t.Header)
	masked.OAuth.Secret = masker.Value("secret", t.OAuth.Secret)
	masked.OAuth.IDPSecret = masker.Value("secret", t.OAuth.IDPSecret)
	masked.OAuth.IDToken = masker.Value("token", t.OAuth.IDToken)
	masked.Args = masker.Words(t.Args)
	masked.Env = masker.Words(t.Env)
	masked.Profile.Meta = string(masker.JSON([]byte(t.Profile.Meta), secret.ToolArguments))
	partOfMask := func(value string) bool { return strings.Contains(secret.Mask, value) }
	filled := secret.NewSet(slices.DeleteFunc(slices.Clone(t.filled), partOfMask))
	for _, field := range masked.fields() {
		*field.text = filled.Text(*field.text)
	}
	return t.replaceUnder(masked, replace)
}

// withMasksFilled replaces each mask, under the name that withCredentials gave it.
func (t Target) withMasksFilled(fill func(name string) string) Target {
	return t.replaceUnder(t, func(name, _ string) string { return fill(name) })
}

// replaceUnder replaces each part of t for which masked has a mask. No two parts get the same name.
func (t Target) replaceUnder(masked Target, replace func(name, value string) string) Target {
	uses := map[string]int{}
	replaceUniquely := func(name, value string) string {
		name = cmp.Or(strings.TrimLeft(name, "-"), "argument")
		uses[name]++
		if uses[name] > 1 {
			name = fmt.Sprintf("%s_%d", name, uses[name])
		}
		return replace(name, value)
	}
	t = t.clone()
	maskedFields := masked.fields()
	for i, field := range t.fields() {
		*field.text = replaceInField(*field.text, maskedFields[i], replaceUniquely)
	}
	return t
}

// replaceInField is replaceUnder for one text.
func replaceInField(text string, masked field, replace func(name, value string) string) string {
	parts := strings.Split(*masked.text, secret.Mask)
	result := parts[0]
	start := len(parts[0])
	for i, after := range parts[1:] {
		before := parts[i]
		end := len(text) - len(after)
		if isLast := i == len(parts)-2; !isLast {
			// The credential is empty only if the text after it is not found further on.
			end = start + 1 + strings.Index(text[min(start+1, len(text)):], after)
		}
		value := text[start:end]
		if value != "" && !onlyReferences(text, start, end) {
			// In a URL, the colon of ${USER:-me}@host looks like the start of a password. Take the whole reference.
			overlap := min(start-referenceStart(text, start), len(before))
			result = result[:len(result)-overlap]
			name := masked.name
			if key := keyBefore.FindStringSubmatch(before[:len(before)-overlap]); key != nil {
				name = key[1]
			}
			value = replace(name, text[start-overlap:end])
		}
		result += value + after
		start = end + len(after)
	}
	return result
}

// onlyReferences reports whether a part of text, apart from a scheme such as Bearer,
// is made of references. One with a fallback does not count, as that may be the credential.
func onlyReferences(text string, start, end int) bool {
	start += len(schemeBefore.FindString(text[start:end]))
	found := false
	for _, span := range reference.FindAllStringSubmatchIndex(text, -1) {
		hasFallback := span[5]-span[4] > len(":-")
		if span[0] <= start && start < span[1] && !hasFallback {
			start = span[1]
			found = true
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
