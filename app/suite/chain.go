package suite

import (
	"context"
	"maps"
	"slices"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
)

// Bindings has the jq expression that gives each variable its value from a result.
type Bindings map[string]string

// Names returns the variables, sorted.
func (b Bindings) Names() []string { return slices.Sorted(maps.Keys(b)) }

// Has reports whether a variable is bound.
func (b Bindings) Has(name string) bool {
	_, bound := b[name]
	return bound
}

// MarshalJSON sorts the names, so that saving a call again does not reorder its file.
func (b Bindings) MarshalJSON() ([]byte, error) {
	var object rawjson.Object
	for _, name := range b.Names() {
		object = append(object, rawjson.Member{Name: name, Value: rawjson.Quote(b[name])})
	}
	return object.Raw(), nil
}

// prepare returns the call as it is to be sent, or why it cannot be.
func (s Scope) prepare(ctx context.Context, call Call) (Call, *Failure) {
	call = call.normalized()
	if missing := s.Missing(call); missing != nil || call.With == "" {
		return call, missing
	}
	fail := func(expected, got string) (Call, *Failure) {
		return call, &Failure{"with: " + call.With, expected, human.Cut(got, maxShown)}
	}
	before := call.withInput()
	input := jq.Decode(string(before))
	output, err := s.single(ctx, call.With, input)
	if err != nil {
		return fail("an object", "an expression that "+err.Error())
	}
	after := jq.EncodeLike(output, input, before)
	switch {
	case rawjson.Kind(after) != '{':
		return fail("an object", string(after))
	case call.Resource != "" && rawjson.Text(rawjson.Get(after, "uri")) == "":
		return fail(`an object with a string as "uri"`, string(after))
	case call.Resource != "":
		call.Resource = rawjson.Text(rawjson.Get(after, "uri"))
	case call.Method != "":
		call.Params = after
	default:
		call.Arguments = after
	}
	return call, nil
}

// withInput is what the call's With is given.
func (c Call) withInput() rawjson.Value {
	switch {
	case c.Resource != "":
		return rawjson.Object{{Name: "uri", Value: rawjson.Quote(c.Resource)}}.Raw()
	case c.Params != nil:
		return c.Params
	case c.Arguments != nil:
		return c.Arguments
	}
	return rawjson.Value(`{}`)
}

// Check binds a call's variables from its result, and then checks its assertions, which can use them.
func (s Scope) Check(ctx context.Context, call Call, result rawjson.Value) (bound Values, failures []Failure) {
	if len(call.Bind)+len(call.Expect) == 0 {
		return nil, nil
	}
	input := jq.Decode(string(result))
	bound = Values{}
	for _, name := range call.Bind.Names() {
		value, problem := s.bind(ctx, call.Bind[name], input)
		if problem == "" {
			bound[name] = value
		} else {
			subject := "bind " + name + ": " + call.Bind[name]
			failures = append(failures, Failure{subject, "one value", human.Cut(problem, maxShown)})
		}
	}
	scope := s.After(Outcome{Call: call, Bound: bound})
	for _, assertion := range call.Expect {
		if failure := scope.check(ctx, assertion, input); failure != nil {
			failures = append(failures, *failure)
		}
	}
	return bound, failures
}

// bind accepts null only where the result has one, since jq also gives null for a mistyped path.
func (s Scope) bind(ctx context.Context, expression string, input any) (value rawjson.Value, problem string) {
	output, err := s.single(ctx, expression, input)
	if err != nil {
		return nil, "an expression that " + err.Error()
	}
	if output == nil {
		isPresent := "path(" + expression + "\n) as $path | getpath($path[:-1]) | has($path[-1])"
		if present, _ := s.single(ctx, isPresent, input); present != true {
			return nil, "nothing at that path"
		}
	}
	return jq.Encode(output), ""
}
