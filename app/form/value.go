package form

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
)

func (f *Field) loadJSON(value rawjson.Value) {
	f.Kind = JSON
	f.Children = nil
	f.text = string(rawjson.Compact(value))
	f.set = value != nil
}

// canList reports whether an Array or a Map can have a field for each of its children.
func (f *Field) canList(count int) bool {
	return count == 0 || count <= maxChildren && f.form.hasRoomFor(count)
}

func (f *Field) load(value rawjson.Value) {
	f.Kind = f.schemaKind
	f.Children = nil
	f.previous = nil
	f.text = ""
	f.picked = nil
	f.set = value != nil

	kind := rawjson.Kind(value)
	elements := rawjson.Elements(value)
	members := rawjson.Members(value)
	f.useVariant(f.variantFor(members))
	switch {
	case value == nil:
	case f.Kind == Text && kind == '"', f.Kind == Number && kind == '0':
		f.text = rawjson.Plain(value)
	case kind == '"' && f.isReference(string(value[1:len(value)-1])) && f.choiceIndex(value) < 0:
		f.loadReference(rawjson.Text(value))
	case f.Kind == OneOf:
		f.loadChoices(value, []rawjson.Value{value})
	case f.Kind == ManyOf && kind == '[':
		f.loadChoices(value, elements)
	case f.Kind == Array && kind == '[' && f.canList(len(elements)):
		// All children are added before any is loaded, so that they count against the room for their own children.
		for range elements {
			f.addChild("")
		}
		for i, element := range elements {
			f.Children[i].load(element)
		}
	case f.Kind == Object && kind == '{' && f.canOpen(members), f.Kind == Map && kind == '{' && f.canList(len(members)):
		f.Open()
		for _, member := range members {
			f.child(member.Name)
		}
		for _, member := range members {
			f.child(member.Name).load(member.Value)
		}
	default:
		f.loadJSON(value)
	}
}

// loadChoices selects the given choices. If one is unknown or repeated, it loads the whole value as JSON.
func (f *Field) loadChoices(whole rawjson.Value, selected []rawjson.Value) {
	for _, value := range selected {
		choice := f.choiceIndex(value)
		if choice < 0 || f.Picked(choice) {
			f.loadJSON(whole)
			return
		}
		f.picked = append(f.picked, choice)
	}
}

func (f *Field) choiceIndex(value rawjson.Value) int {
	return slices.IndexFunc(f.Choices, func(choice Choice) bool { return rawjson.Equal(choice.Value, value) })
}

// value returns nil for a field that is left out.
func (f *Field) value() (rawjson.Value, error) {
	switch {
	case f.Kind == Object || f.Kind == Map || f.Kind == Array:
		return f.composite()
	case !f.set:
		return nil, nil
	case f.Kind == OneOf:
		return f.Choices[f.picked[0]].Value, nil
	case f.Kind == ManyOf:
		var values []rawjson.Value
		for _, choice := range f.picked {
			values = append(values, f.Choices[choice].Value)
		}
		return rawjson.Array(values), nil
	}
	value, err := f.parseText()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path(), err)
	}
	return value, nil
}

// meansJSON reports whether the text of a JSON field is JSON, valid or not. Other text is sent as a string.
func meansJSON(text []byte) bool {
	kind := rawjson.Kind(text)
	return kind == '{' || kind == '[' || kind == '"' || rawjson.Valid(text)
}

// parseText converts the typed text. Text of the wrong type is sent as a string,
// so that users can test how a server handles invalid input.
func (f *Field) parseText() (rawjson.Value, error) {
	trimmed := []byte(strings.TrimSpace(f.text))
	switch kind := rawjson.Kind(trimmed); {
	case f.Kind == Number && kind == '0' && rawjson.Valid(trimmed):
		return trimmed, nil
	case f.Kind != Text && f.isReference(string(trimmed)):
		return rawjson.Quote(string(trimmed)), nil
	case f.Kind == JSON && meansJSON(trimmed):
		plain, err := rawjson.Standardize(trimmed)
		return rawjson.Compact(plain), err
	}
	quoted, err := jsontext.AppendQuote(nil, f.text)
	if err != nil {
		return nil, errors.New("the text is not valid UTF-8")
	}
	return quoted, nil
}

func (f *Field) composite() (rawjson.Value, error) {
	var object rawjson.Object
	var elements []rawjson.Value
	for _, child := range f.Children {
		value, err := child.value()
		if err != nil {
			return nil, err
		}
		if value == nil && f.Kind != Object {
			value = child.Empty() // it was added on purpose
		}
		if value != nil {
			object = append(object, rawjson.Member{Name: child.Name, Value: value})
			elements = append(elements, value)
		}
	}
	switch {
	case len(object) == 0 && !f.set:
		return nil, nil
	case f.Kind == Array:
		return rawjson.Array(elements), nil
	}
	return object.Raw(), nil
}
