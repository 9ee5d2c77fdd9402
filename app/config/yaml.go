package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"mcploupe/internal/base/files"
	"mcploupe/internal/base/nesting"
	"mcploupe/internal/base/rawjson"
)

var errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", nesting.MaxDepth)

// fromYAML returns the first document as JSON, or nil if it is empty.
// Scalars become strings, so that an argument such as 1.10 or 0755 stays as it is written.
func fromYAML(text []byte) (rawjson.Value, error) {
	if err := nesting.CheckYAML(text); err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, explainYAML(err)
	}
	if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
		return nil, nil
	}
	var writer yamlWriter
	err := writer.value(document.Content[0], 0)
	return writer.json, err
}

func explainYAML(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if place, _, ok := strings.Cut(message, "exceeded max depth"); ok {
		return fmt.Errorf("%s%w", place, errTooDeep)
	}
	if strings.HasSuffix(message, "cannot start any token") {
		message += "; indent with spaces, and quote a value that starts with @, % or `"
	}
	return errors.New(message)
}

// yamlWriter writes nodes as JSON. The limits count an alias each time it is used.
type yamlWriter struct {
	json   rawjson.Value
	values int
	// keyBytes also counts the keys that a merge passes over.
	keyBytes int
}

// visit counts a node, and returns it or the node that it is an alias of.
func (w *yamlWriter) visit(node *yaml.Node, depth int) (*yaml.Node, error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	w.values++
	switch {
	case depth >= nesting.MaxDepth && node.Kind != yaml.ScalarNode:
		return nil, fmt.Errorf("line %d: %w", node.Line, errTooDeep)
	case w.values > nesting.MaxValues:
		return nil, fmt.Errorf("with its aliases expanded, the text has more values than the limit of %d", nesting.MaxValues)
	case max(len(w.json), w.keyBytes)+len(node.Value) > files.MaxBytes:
		return nil, fmt.Errorf("with its aliases expanded, the text is larger than the limit of %d MiB", files.MaxBytes>>20)
	}
	return node, nil
}

func (w *yamlWriter) value(node *yaml.Node, depth int) error {
	node, err := w.visit(node, depth)
	if err != nil {
		return err
	}
	switch {
	case node.Kind == yaml.MappingNode:
		w.json = append(w.json, '{')
		err = w.members(node, depth, map[string]bool{})
		w.json = append(w.json, '}')
	case node.Kind == yaml.SequenceNode:
		w.json = append(w.json, '[')
		err = w.elements(node, depth)
		w.json = append(w.json, ']')
	case node.ShortTag() == "!!null":
		w.json = append(w.json, "null"...)
	default:
		w.json = append(w.json, rawjson.Quote(node.Value)...)
	}
	return err
}

func (w *yamlWriter) elements(sequence *yaml.Node, depth int) error {
	for _, element := range sequence.Content {
		w.separate()
		if err := w.value(element, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// members writes a mapping's own members and then those that it merges with <<, except for the names in written.
func (w *yamlWriter) members(mapping *yaml.Node, depth int, written map[string]bool) error {
	var names []string
	var merged []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		w.keyBytes += len(key.Value)
		var err error
		switch {
		case key.ShortTag() == "!!merge":
			merged = append(merged, pair[1])
		case written[key.Value]:
			_, err = w.visit(pair[1], depth)
		default:
			names = append(names, key.Value)
			w.separate()
			w.json = append(w.json, rawjson.Quote(key.Value)...)
			w.json = append(w.json, ':')
			err = w.value(pair[1], depth+1)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range names {
		written[name] = true
	}
	return w.merge(merged, depth+1, written)
}

func (w *yamlWriter) merge(nodes []*yaml.Node, depth int, written map[string]bool) error {
	for _, node := range nodes {
		source, err := w.visit(node, depth)
		if err != nil {
			return err
		}
		switch source.Kind {
		case yaml.MappingNode:
			err = w.members(source, depth, written)
		case yaml.SequenceNode:
			err = w.merge(source.Content, depth+1, written)
		default:
			err = fmt.Errorf("line %d: << needs a mapping, or a list of mappings", node.Line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// separate writes the comma before any member or element but the first.
func (w *yamlWriter) separate() {
	if last := w.json[len(w.json)-1]; last != '{' && last != '[' {
		w.json = append(w.json, ',')
	}
}
