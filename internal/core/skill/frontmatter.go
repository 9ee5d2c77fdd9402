package skill

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"mcploupe/internal/base/nesting"
	"mcploupe/internal/base/rawjson"
)

// Verify is File.Verify for one of the skill's files. It also compares the front matter of SKILL.md with the entry's.
func (s Skill) Verify(file File, content []byte) error {
	err := file.Verify(content)
	if err != nil || file.URI != s.URI {
		return err
	}
	return CompareFrontmatter(content, s.Frontmatter)
}

// CompareFrontmatter returns an error unless a SKILL.md starts with the front matter that its entry lists.
func CompareFrontmatter(content []byte, listed rawjson.Value) error {
	text, _, found := Split(string(content))
	if !found {
		return errors.New("the file does not start with front matter between two lines of ---")
	}
	// The blank line stands for the first ---, so that errors have the file's line numbers.
	source := []byte("\n" + text)
	var document yaml.Node
	err := nesting.CheckYAML(source)
	if err == nil {
		err = yaml.Unmarshal(source, &document)
	}
	switch {
	case err != nil:
		return errors.New("the file's front matter is not valid YAML: " + strings.TrimPrefix(err.Error(), "yaml: "))
	case len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode:
		return errors.New("the file's front matter has no fields")
	}
	return compareFields(document.Content[0], listed)
}

func compareFields(mapping *yaml.Node, listed rawjson.Value) error {
	unmatched := map[string]rawjson.Value{}
	members := rawjson.Members(listed)
	for _, member := range members {
		unmatched[member.Name] = member.Value
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name := pair[0].Value
		value, found := unmatched[name]
		switch {
		case !found:
			return fmt.Errorf(`the file's front matter has "%s", and the entry's does not`, name)
		case !sameValue(pair[1], value):
			return fmt.Errorf(`the file's front matter and the entry's differ in "%s"`, name)
		}
		delete(unmatched, name)
	}
	for _, member := range members {
		if unmatched[member.Name] != nil {
			return fmt.Errorf(`the entry's front matter has "%s", and the file's does not`, member.Name)
		}
	}
	return nil
}

// sameValue descends only where the JSON does, so aliases cannot make it run for long.
func sameValue(node *yaml.Node, listed rawjson.Value) bool {
	switch node.Kind {
	case yaml.AliasNode:
		return sameValue(node.Alias, listed)
	case yaml.MappingNode:
		return rawjson.Kind(listed) == '{' && compareFields(node, listed) == nil
	case yaml.SequenceNode:
		return rawjson.Kind(listed) == '[' && slices.EqualFunc(node.Content, rawjson.Elements(listed), sameValue)
	}
	sameText := rawjson.Kind(listed) == '"' && rawjson.Text(listed) == node.Value
	switch node.ShortTag() {
	case "!!null":
		return rawjson.Kind(listed) == 'n'
	case "!!bool":
		return strings.EqualFold(node.Value, string(listed))
	case "!!int", "!!float":
		// YAML 1.1 and 1.2 disagree on forms such as 010 and 1_000, and either reading is accepted.
		return sameNumber(node, listed) || sameText && strings.ContainsAny(node.Value, "_b")
	}
	return sameText
}

func sameNumber(node *yaml.Node, listed rawjson.Value) bool {
	want, err := strconv.ParseFloat(string(listed), 64)
	if err != nil {
		return false
	}
	if decimal, err := strconv.ParseFloat(node.Value, 64); err == nil && decimal == want {
		return true
	}
	var decoded float64
	err = node.Decode(&decoded)
	return err == nil && decoded == want
}
