package shape

import (
	"bytes"
	"crypto/sha256"
	"math/big"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
)

// Digest is equal for values that differ only in spelling, key order, or the order of a set such as "required".
type Digest [sha256.Size]byte

// Node is a parsed JSON value, for callers that visit it many times. A nil Node is a missing value,
// and all methods accept it.
type Node struct {
	raw      rawjson.Value
	digest   Digest
	names    []string
	members  map[string]*Node
	elements []*Node
}

// setKeywords are the keywords whose arrays have no order.
var setKeywords = []string{"required", "enum", "type", "anyOf", "oneOf", "allOf"}

// Parse reads a value. Invalid JSON gives a Node that has only a digest.
func Parse(raw rawjson.Value) *Node {
	if !rawjson.Valid(raw) {
		return &Node{digest: sha256.Sum256(raw)}
	}
	return readNode(jsontext.NewDecoder(bytes.NewBuffer(raw), rawjson.Lenient), raw, false)
}

// readNode reads the next value. The JSON is valid, so reading a token cannot fail.
func readNode(decoder *jsontext.Decoder, raw rawjson.Value, isSet bool) *Node {
	start := decoder.InputOffset()
	token, _ := decoder.ReadToken()
	node := new(Node)
	hashed := []byte{byte(token.Kind())}
	var children []Digest
	switch token.Kind() {
	case '{':
		isSet = true
		node.members = map[string]*Node{}
		for decoder.PeekKind() != '}' {
			key, _ := decoder.ReadToken()
			name := key.String()
			if node.members[name] == nil {
				node.names = append(node.names, name)
			}
			node.members[name] = readNode(decoder, raw, slices.Contains(setKeywords, name))
		}
		for name, member := range node.members {
			children = append(children, sha256.Sum256(append([]byte(name), member.digest[:]...)))
		}
		_, _ = decoder.ReadToken()
	case '[':
		for decoder.PeekKind() != ']' {
			element := readNode(decoder, raw, false)
			node.elements = append(node.elements, element)
			children = append(children, element.digest)
		}
		_, _ = decoder.ReadToken()
	default:
		hashed = append(hashed, token.String()...)
	}
	node.raw = bytes.TrimLeft(raw[start:decoder.InputOffset()], " \t\r\n:,")
	if number := node.Number(); number != nil {
		hashed = number.Append(hashed[:1], 'p', 0)
	}
	if isSet {
		slices.SortFunc(children, func(a, b Digest) int { return bytes.Compare(a[:], b[:]) })
	}
	for _, child := range children {
		hashed = append(hashed, child[:]...)
	}
	node.digest = sha256.Sum256(hashed)
	return node
}

func (n *Node) orEmpty() *Node {
	if n == nil {
		return new(Node)
	}
	return n
}

// Raw returns the value as it was written.
func (n *Node) Raw() rawjson.Value { return n.orEmpty().raw }

// Digest returns the value's digest.
func (n *Node) Digest() Digest { return n.orEmpty().digest }

// Equal reports whether two values have the same digest.
func (n *Node) Equal(other *Node) bool { return n.Digest() == other.Digest() }

// Names returns an object's keys in their written order.
func (n *Node) Names() []string { return n.orEmpty().names }

// Get returns a member of an object.
func (n *Node) Get(name string) *Node { return n.orEmpty().members[name] }

// Elements returns the values of an array.
func (n *Node) Elements() []*Node { return n.orEmpty().elements }

// Text returns the content of a string, or "".
func (n *Node) Text() string { return rawjson.Text(n.Raw()) }

// Kind is rawjson.Kind of the value.
func (n *Node) Kind() byte { return rawjson.Kind(n.Raw()) }

// Number returns nil if the value is not a number, or is too long to hold exactly.
func (n *Node) Number() *big.Float {
	if n.Kind() != '0' || len(n.raw) > 100 {
		return nil
	}
	number, _, _ := big.ParseFloat(string(n.raw), 10, 512, big.ToNearestEven)
	return number
}

var typeNames = map[byte]string{
	'n': "null", 't': "boolean", 'f': "boolean", '"': "string", '0': "number", '{': "object", '[': "array",
}

// Type returns the narrowest JSON Schema type of the value.
func (n *Node) Type() string {
	if number := n.Number(); number != nil && number.IsInt() {
		return "integer"
	}
	return typeNames[n.Kind()]
}

// follow returns the target of a $ref in the root schema n, or nil.
func (n *Node) follow(ref string) *Node {
	path, ok := refPath(ref)
	if !ok {
		return nil
	}
	for _, step := range path {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.Elements()) {
			n = n.elements[index]
		} else {
			n = n.Get(step)
		}
	}
	return n
}
