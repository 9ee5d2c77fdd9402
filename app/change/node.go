package change

import (
	"bytes"
	"crypto/sha256"
	"math/big"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

type digest [sha256.Size]byte

// node is a JSON value, read once so that depth costs nothing more. Nil is one that is missing.
type node struct {
	raw rawjson.Value
	// digest is the same for values that differ only in how they are written.
	digest   digest
	names    []string
	members  map[string]*node
	elements []*node
}

// unordered are the keywords whose arrays are sets.
var unordered = []string{"required", "enum", "type", "anyOf", "oneOf", "allOf"}

func parse(raw rawjson.Value) *node {
	if !rawjson.Valid(raw) {
		return &node{digest: sha256.Sum256(raw)}
	}
	return read(jsontext.NewDecoder(bytes.NewBuffer(raw), rawjson.Lenient), raw, false)
}

// read takes valid JSON, so no token fails.
func read(decoder *jsontext.Decoder, raw rawjson.Value, isSet bool) *node {
	start := decoder.InputOffset()
	token, _ := decoder.ReadToken()
	value, content := new(node), []byte{byte(token.Kind())}
	var parts []digest
	switch token.Kind() {
	case '{':
		value.members, isSet = map[string]*node{}, true
		for decoder.PeekKind() != '}' {
			key, _ := decoder.ReadToken()
			name := key.String()
			if value.members[name] == nil {
				value.names = append(value.names, name)
			}
			value.members[name] = read(decoder, raw, slices.Contains(unordered, name))
		}
		for name, member := range value.members {
			parts = append(parts, sha256.Sum256(append([]byte(name), member.digest[:]...)))
		}
		_, _ = decoder.ReadToken()
	case '[':
		for decoder.PeekKind() != ']' {
			element := read(decoder, raw, false)
			value.elements, parts = append(value.elements, element), append(parts, element.digest)
		}
		_, _ = decoder.ReadToken()
	default:
		content = append(content, token.String()...)
	}
	value.raw = bytes.TrimLeft(raw[start:decoder.InputOffset()], " \t\r\n:,")
	if number := value.number(); number != nil {
		content = number.Append(content[:1], 'p', 0)
	}
	if isSet {
		slices.SortFunc(parts, func(a, b digest) int { return bytes.Compare(a[:], b[:]) })
	}
	for _, part := range parts {
		content = append(content, part[:]...)
	}
	value.digest = sha256.Sum256(content)
	return value
}

// or lets a missing value be read as an empty one.
func (n *node) or() *node {
	if n == nil {
		return new(node)
	}
	return n
}

func (n *node) get(name string) *node { return n.or().members[name] }
func (n *node) list() []*node         { return n.or().elements }
func (n *node) text() string          { return rawjson.Text(n.or().raw) }
func (n *node) kind() byte            { return rawjson.Kind(n.or().raw) }
func (n *node) same(other *node) bool { return n.or().digest == other.or().digest }
func (n *node) String() string        { return human.Line(string(rawjson.Compact(n.or().raw)), maxShown) }

// number is nil for any other value, and for one too long to hold exactly.
func (n *node) number() *big.Float {
	if n.kind() != '0' || len(n.raw) > 100 {
		return nil
	}
	number, _, _ := big.ParseFloat(string(n.raw), 10, 512, big.ToNearestEven)
	return number
}

// follow returns what a local $ref points to, or nil.
func (n *node) follow(ref string) *node {
	pointer, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil || !jsontext.Pointer(pointer).IsValid() {
		return nil
	}
	for step := range jsontext.Pointer(pointer).Tokens() {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.list()) {
			n = n.elements[index]
		} else {
			n = n.get(step)
		}
	}
	return n
}
