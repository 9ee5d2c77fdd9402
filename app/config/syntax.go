package config

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcploupe/internal/base/nesting"
	"mcploupe/internal/base/rawjson"
)

var (
	// codeFence matches a text that was copied from a README with its fence.
	codeFence    = regexp.MustCompile("(?s)^\\s*```\\w*(.*)```\\s*$")
	startsAsJSON = regexp.MustCompile(`^(/[/*]|\{\s*("|/|$))`)
	startsAsTOML = regexp.MustCompile(`^(\[\[? *[A-Za-z_]|[\w."'-]+[ \t]*=)`)
	startsAsYAML = regexp.MustCompile(`^(---|%YAML|[\w."'-]+[ \t]*:(\s|$))`)
)

// parse returns a file as JSON, or nil if it is blank.
func parse(path string, text []byte) (rawjson.Value, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return nil, err
	}
	if parts := codeFence.FindSubmatch(text); parts != nil {
		text = parts[1]
	}
	document, err := toJSON(path, text)
	if before, _, found := bytes.Cut(text, []byte("\u00A0")); found && err != nil {
		line := bytes.Count(before, []byte("\n")) + 1
		err = fmt.Errorf("%w (line %d has a no-break space; replace it with a plain space)", err, line)
	}
	return document, err
}

// toJSON chooses the syntax by the text, and by the file's name only in doubt.
func toJSON(path string, text []byte) (rawjson.Value, error) {
	start := firstStatement(text)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case startsAsJSON.Match(start):
		return rawjson.Standardize(text)
	case startsAsTOML.Match(start):
		return fromTOML(text)
	case startsAsYAML.Match(start), extension == ".yaml", extension == ".yml":
		return fromYAML(text)
	case extension == ".toml":
		return fromTOML(text)
	}
	return rawjson.Standardize(text)
}

// firstStatement returns the first line that is neither blank nor a comment of TOML or YAML.
func firstStatement(text []byte) []byte {
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' {
			return line
		}
	}
	return nil
}

// fromTOML returns the servers of Codex's file as JSON, in their written order.
func fromTOML(text []byte) (rawjson.Value, error) {
	if err := nesting.Check(text); err != nil {
		return nil, err
	}
	var document map[string]any
	meta, err := toml.Decode(string(text), &document)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf("line %d, column %d: %s", syntax.Position.Line, syntax.Position.Col, syntax.Message)
	}
	var servers rawjson.Object
	seen := map[string]bool{}
	for _, key := range meta.Keys() {
		table, ok := document[key[0]].(map[string]any)
		if ok && len(key) > 1 && fold(key[0]) == "mcpservers" && !seen[key[1]] {
			entry, err := rawjson.Encode(table[key[1]])
			if err != nil {
				entry = rawjson.Value("null") // inf or nan, which makes only this entry invalid
			}
			seen[key[1]] = true
			servers = append(servers, rawjson.Member{Name: key[1], Value: entry})
		}
	}
	return rawjson.Set(nil, servers.Raw(), "mcpServers"), err
}
