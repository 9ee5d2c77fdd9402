package change

import (
	"bytes"
	"cmp"
	"context"
	"strconv"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/exchange"
)

// answer is an error, or a result without the members that its protocol version adds to every result.
type answer struct {
	raw rawjson.Value
	// failure describes how the request failed. It is empty for a success.
	failure string
}

func (r *recording) answer(c call, acrossEras bool) (answer, error) {
	reply, err := r.Message(c.response.Reply)
	result := reply.Result
	failure := rawjson.Get(reply.Raw, "error")
	if c.response != c.request && c.response.Method != schema.MethodTaskResult {
		// The reply is a task, with the answer inside.
		result = rawjson.Get(reply.Result, "result")
		failure = rawjson.Get(reply.Result, "error")
	}
	switch {
	case !c.response.Answered():
		return answer{rawjson.Set(nil, rawjson.Quote(string(c.response.Outcome)), "unanswered"), "no answer"}, err
	case reply.Malformed != "":
		return answer{rawjson.Set(nil, rawjson.Quote(reply.Malformed), "unreadable"), "a malformed reply"}, err
	case result == nil:
		if acrossEras && string(rawjson.Get(failure, "code")) == strconv.Itoa(schema.CodeResourceNotFound) {
			failure = rawjson.Set(failure, rawjson.MustEncode(jsonrpc.CodeInvalidParams), "code")
		}
		return answer{failure, "an error"}, err
	case rawjson.Kind(result) != '{':
		return answer{raw: result}, err
	}
	own := exchange.Without(rawjson.Members(result), "resultType", "ttlMs", "cacheScope")
	own = exchange.WithoutMeta(own, schema.MetaServerInfo, schema.MetaRelatedTask)
	if rawjson.Kind(own.Get("isError")) == 't' {
		return answer{own.Raw(), "a tool error"}, err
	}
	return answer{raw: own.With("isError", nil).Raw()}, err
}

// compareAnswers pairs equal requests in the order in which they were sent, and compares their answers.
func (r *Report) compareAnswers(ctx context.Context, before, after *recording) error {
	waiting := map[exchange.Key][]call{}
	for _, old := range before.calls {
		waiting[old.key] = append(waiting[old.key], old)
		if !old.isList {
			r.OnlyBefore++
		}
	}
	for _, now := range after.calls {
		partners := waiting[now.key]
		if len(partners) == 0 {
			if !now.isList {
				r.OnlyAfter++
			}
			continue
		}
		waiting[now.key] = partners[1:]
		if !now.isList {
			r.OnlyBefore--
			r.Paired++
			if !partners[0].response.Answered() && !now.response.Answered() {
				r.Unanswered++
			}
		}
		acrossEras := before.stateless != after.stateless
		was, oldErr := before.answer(partners[0], acrossEras)
		is, newErr := after.answer(now, acrossEras)
		request, err := after.Message(now.request.Request)
		if err := cmp.Or(oldErr, newErr, err, ctx.Err()); err != nil {
			return err
		}
		if now.isList && was.failure == "" && is.failure == "" {
			continue // lists are compared entry by entry
		}
		if !bytes.Equal(exchange.Sorted(was.raw), exchange.Sorted(is.raw)) {
			label := exchange.Label(request.Method, request.Params)
			details := []Detail{describeAnswer(was, is)}
			r.Changes = append(r.Changes, Change{Answer, label, Changed, details, was.raw, is.raw})
		}
	}
	return nil
}

func describeAnswer(before, after answer) Detail {
	switch {
	case before.failure != after.failure:
		text := cmp.Or(before.failure, "a success") + " became " + cmp.Or(after.failure, "a success")
		return Detail{Text: text, Breaking: before.failure == ""}
	case before.failure != "":
		return Detail{Text: "the error differs"}
	}
	return Detail{Text: "the result differs"}
}
