package rule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"mcploupe/internal/human"
	"mcploupe/internal/rawjson"
)

const (
	timeLimit = time.Second
	maxLogged = 8 << 10
)

// Input is what an expression sees: the message as its input, the rest as variables.
type Input struct {
	Message string
	Method  string
	Session json.RawMessage
	Request string
}

// expression is jq. It has no access to files or the environment, since gojq is given no loader for them.
type expression struct {
	key  string
	code *gojq.Code
	// Variables are decoded only for an expression that names them.
	usesSession, usesRequest bool
}

// compile returns nil for no text.
func compile(key, text string) (*expression, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	query, err := gojq.Parse(text)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		err = fmt.Errorf("%w at character %d", err, max(1, syntax.Offset-len(syntax.Token)+1))
	}
	var code *gojq.Code
	if err == nil {
		code, err = gojq.Compile(query, gojq.WithVariables([]string{"$method", "$session", "$request"}))
	}
	if err != nil {
		return nil, &FieldError{key, fmt.Errorf("is not valid jq: %w", err)}
	}
	return &expression{key, code, strings.Contains(text, "$session"), strings.Contains(text, "$request")}, nil
}

// decode keeps each number as it is written. Text that is not JSON gives nil, which is null to jq.
func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

// outputs returns at most two, which is enough to tell one from many.
func (x *expression) outputs(ctx context.Context, input Input) (outputs []any, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var session, request any
	if x.usesSession {
		session = decode(string(input.Session))
	}
	if x.usesRequest {
		request = decode(input.Request)
	}
	for results := x.code.RunWithContext(ctx, decode(input.Message), input.Method, session, request); len(outputs) < 2; {
		output, more := results.Next()
		if !more {
			break
		}
		if failure, failed := output.(error); errors.Is(failure, context.DeadlineExceeded) {
			return nil, &FieldError{x.key, fmt.Errorf("ran for longer than %s", timeLimit)}
		} else if failed {
			return nil, &FieldError{x.key, errors.New("failed: " + human.Cut(failure.Error(), maxLogged))}
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

// holds reports whether the first output is neither false nor null. No expression always holds.
func (x *expression) holds(ctx context.Context, input Input) (bool, error) {
	if x == nil {
		return true, nil
	}
	outputs, err := x.outputs(ctx, input)
	return len(outputs) > 0 && outputs[0] != nil && outputs[0] != false, err
}

func (x *expression) single(ctx context.Context, input Input) (any, error) {
	outputs, err := x.outputs(ctx, input)
	if err != nil {
		return nil, err
	}
	if len(outputs) != 1 {
		return nil, &FieldError{x.key, errors.New("must give one value, and gave " + []string{"none", "", "several"}[len(outputs)])}
	}
	return outputs[0], nil
}

func (x *expression) text(ctx context.Context, input Input) (string, error) {
	output, err := x.single(ctx, input)
	return human.Cut(rawjson.Plain(encodeLike(output, nil, nil)), maxLogged), err
}

func (x *expression) rewrite(ctx context.Context, input Input) ([]byte, error) {
	output, err := x.single(ctx, input)
	return encodeLike(output, decode(input.Message), rawjson.Value(input.Message)), err
}

// encodeLike writes a value that was made from an old one, whose text is raw.
// What is unchanged keeps its text, and members keep their order, which jq forgets.
func encodeLike(value, old any, raw rawjson.Value) rawjson.Value {
	if raw != nil && reflect.DeepEqual(value, old) {
		return raw
	}
	switch value := value.(type) {
	case map[string]any:
		oldMembers, written := rawjson.Members(raw), map[string]bool{}
		oldValues, _ := old.(map[string]any)
		var object rawjson.Object
		write := func(name string, raw rawjson.Value) {
			if member, kept := value[name]; kept && !written[name] {
				object, written[name] = append(object, rawjson.Member{Name: name, Value: encodeLike(member, oldValues[name], raw)}), true
			}
		}
		texts := make(map[string]rawjson.Value, len(oldMembers))
		for _, member := range oldMembers {
			texts[member.Name] = member.Value
		}
		for _, member := range oldMembers {
			write(member.Name, texts[member.Name])
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			write(name, nil)
		}
		return object.Raw()
	case []any:
		oldElements, elements := rawjson.Elements(raw), make([]rawjson.Value, len(value))
		oldValues, _ := old.([]any)
		for i, element := range value {
			if i < len(oldElements) {
				elements[i] = encodeLike(element, oldValues[i], oldElements[i])
			} else {
				elements[i] = encodeLike(element, nil, nil)
			}
		}
		return rawjson.Array(elements)
	}
	encoded, _ := gojq.Marshal(value) // it writes every value that jq can give
	return encoded
}
