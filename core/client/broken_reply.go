package client

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// brokenReply finds the envelope of a reply in text that is not valid JSON.
// It keeps no text, so a reply of any size can be scanned line by line.
type brokenReply struct {
	depth int
	lines int
	// start and end are the reply's place in its line.
	start, end int

	key     string
	inValue bool

	id                                jsonrpc.ID
	hasVersion, hasOutcome, hasMethod bool
	// badValue is the first word that is not a JSON value, such as NaN.
	badValue string
}

// maxToken is how much of a key, an id or a word is kept.
const maxToken = 40

func (r *brokenReply) found() bool { return r.hasVersion && r.hasOutcome && !r.hasMethod && r.id != "" }

// scan reads the next line, up to the end of a reply.
func (r *brokenReply) scan(line []byte) {
	r.lines++
	for at := 0; at < len(line); {
		if r.depth == 0 {
			skipped := bytes.IndexByte(line[at:], '{')
			if skipped < 0 {
				return
			}
			at += skipped
			*r = brokenReply{lines: 1, start: at}
		}
		end := at + tokenLength(line[at:])
		r.take(line[at:end])
		at = end
		if r.depth == 0 && r.found() {
			r.end = end
			return
		}
	}
}

func tokenLength(text []byte) int {
	if text[0] == '"' {
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case '"':
				return i + 1
			}
		}
		return len(text)
	}
	length := bytes.IndexAny(text, "{}[]:,\" \t\r\n")
	if length < 0 {
		return len(text)
	}
	return max(length, 1)
}

func (r *brokenReply) take(token []byte) {
	switch token[0] {
	case ' ', '\t', '\r', '\n':
	case '{', '[':
		r.depth++
	case '}', ']':
		r.depth--
	case ',':
		r.inValue = r.inValue && r.depth > 1
	case ':':
		r.inValue = true
		r.hasVersion = r.hasVersion || r.key == `"jsonrpc"`
		r.hasOutcome = r.hasOutcome || r.key == `"result"` || r.key == `"error"`
		r.hasMethod = r.hasMethod || r.key == `"method"`
	default:
		r.takeScalar(token)
	}
}

func (r *brokenReply) takeScalar(token []byte) {
	kept := token[:min(len(token), maxToken)]
	if token[0] != '"' && r.badValue == "" && !rawjson.Valid(token) {
		r.badValue = string(kept)
	}
	switch {
	case r.depth > 1:
	case !r.inValue:
		r.key = string(kept)
	case r.key == `"id"`:
		r.id = jsonrpc.ID(kept)
	}
}

// diagnose says how to fix the reply that was found in line, and what is wrong with it.
func (r *brokenReply) diagnose(line []byte) (hint string, cause error) {
	const printHint = "Stdout is for JSON-RPC messages only, each on a line of its own. Print everything else to stderr."
	before := bytes.TrimSpace(line[:min(r.start, len(line))])
	switch {
	case r.lines > 1 || r.depth > 0:
		return "Have the server write each message whole on one line, without indentation.",
			errors.New("its JSON does not end on the line where it starts")
	case len(before) > 0:
		return printHint, fmt.Errorf("the server printed %.80q before it, on the same line", before)
	case r.badValue != "":
		return "Have the server send null or a string instead. In Python, json.dumps(…, allow_nan=False) finds NaN and Infinity.",
			fmt.Errorf("it contains %s, which is not a JSON value", r.badValue)
	case len(bytes.TrimSpace(line[r.end:])) > 0:
		return printHint, fmt.Errorf("the server printed %.80q after it, on the same line", line[r.end:])
	}
	return "Have the server encode its messages with a JSON library.",
		cmp.Or(rawjson.Check(line), errors.New("it is not valid JSON"))
}
