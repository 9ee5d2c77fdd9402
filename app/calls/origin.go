package calls

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"mcploupe/app/request"
	"mcploupe/app/runs"
	"mcploupe/app/suite"
	"mcploupe/app/variables"
	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
)

// maxOriginDepth is how deep in a result a kept value is looked for.
const maxOriginDepth = 32

// identity is the same for calls that make the same request.
func identity(call suite.Call) string {
	arguments := string(rawjson.Compact(call.Arguments)) + string(rawjson.Compact(call.Params))
	return call.Subject() + "\n" + strings.TrimPrefix(arguments, "{}") + "\n" + call.With
}

// OriginIn returns where a run's result has a value, or zero. Path is where the user saw it, as far as that is known.
func OriginIn(run *runs.Run, value rawjson.Value, path string) variables.Origin {
	if run == nil {
		return variables.Origin{}
	}
	return originIn(requestOf(run), run.Result, value, path)
}

// OriginIn is the function of that name, for the result that a saved call shows.
func (c *Call) OriginIn(value rawjson.Value, path string) variables.Origin {
	if c.Runs.Shown == nil {
		return variables.Origin{}
	}
	return originIn(c.Call, c.Runs.Shown.Result, value, path)
}

func originIn(call suite.Call, result *request.Result, value rawjson.Value, path string) variables.Origin {
	if result == nil || result.Raw == nil || result.Size >= runs.LargeResult {
		return variables.Origin{}
	}
	raw := rawjson.Compact(result.Raw.Whole().Text)
	expression := findValue(raw, value, path)
	if expression == "" {
		expression = findText(raw, value)
	}
	if expression == "" {
		return variables.Origin{}
	}
	return variables.Origin{Request: identity(call), Expression: expression}
}

// findValue prefers the place that the user saw, and then one that needs no fromjson.
func findValue(result, value rawjson.Value, seenAt string) (best string) {
	seenAt = strings.NewReplacer(`.["`, `."`, `["`, `."`, `"]`, `"`).Replace(seenAt)
	bestScore := 0
	for path, found := range places(result) {
		if rawjson.Kind(found) != rawjson.Kind(value) || !rawjson.Equal(found, value) {
			continue
		}
		score := 1
		if strings.HasSuffix(path, strings.TrimPrefix(seenAt, ".")) || strings.HasSuffix(seenAt, path) {
			score += 2
		}
		if !strings.Contains(path, "fromjson") {
			score++
		}
		if score > bestScore {
			best = path
			bestScore = score
		}
	}
	return best
}

// findText returns an expression that takes a part of a string, by the words before it and the character after it.
func findText(result, value rawjson.Value) string {
	part := rawjson.Text(value)
	if part == "" {
		return ""
	}
	for path, found := range places(result) {
		before, after, ok := strings.Cut(rawjson.Text(found), part)
		if !ok {
			continue
		}
		expression := fmt.Sprintf("%s | capture(%s).value", path, rawjson.Quote(patternBetween(before, after)))
		call := suite.Call{Bind: suite.Bindings{"value": expression}}
		if bound, _ := (suite.Scope{}).Check(context.Background(), call, result); rawjson.Equal(bound["value"], value) {
			return expression
		}
		break
	}
	return ""
}

// lastWords stops at a digit, which may belong to another id.
var lastWords = regexp.MustCompile(`[^\d\n]{1,24}$|[^\d]?$`)

func patternBetween(before, after string) string {
	start := "^"
	if before != "" {
		start = regexp.QuoteMeta(lastWords.FindString(before))
	}
	end := "$"
	if next, size := utf8.DecodeRuneInString(after); size > 0 {
		end = regexp.QuoteMeta(string(next))
	}
	return start + "(?<value>.+?)" + end
}

// places yields each value in a result with its jq path, also those in strings that hold JSON.
func places(result rawjson.Value) iter.Seq2[string, rawjson.Value] {
	return func(yield func(string, rawjson.Value) bool) { visit("", "", result, 0, yield) }
}

// visit reports whether to go on. Pipe is the steps up to the last fromjson.
func visit(pipe, path string, value rawjson.Value, depth int, yield func(string, rawjson.Value) bool) bool {
	if depth > maxOriginDepth {
		return true
	}
	expression := pipe + path
	if path == "" {
		expression = pipe + "."
	}
	if !yield(expression, value) {
		return false
	}
	for _, member := range rawjson.Members(value) {
		if !visit(pipe, jq.MemberPath(path, member.Name), member.Value, depth+1, yield) {
			return false
		}
	}
	for i, element := range rawjson.Elements(value) {
		if !visit(pipe, jq.ElementPath(path, i), element, depth+1, yield) {
			return false
		}
	}
	inner := rawjson.Value(rawjson.Text(value))
	if kind := rawjson.Kind(inner); (kind == '{' || kind == '[') && rawjson.Valid(inner) {
		return visit(expression+" | fromjson | ", "", inner, depth+1, yield)
	}
	return true
}
