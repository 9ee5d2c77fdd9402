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

// answer is a result without what its era adds to each, or an error.
type answer struct {
	raw rawjson.Value
	// failure names the way in which it is no success, if it is not.
	failure string
}

func (r *recording) answer(c call, acrossEras bool) (answer, error) {
	reply, err := r.Message(c.answered.Reply)
	result, failure := reply.Result, rawjson.Get(reply.Raw, "error")
	if c.answered != c.asked && c.answered.Method != schema.MethodTaskResult {
		result, failure = rawjson.Get(result, "result"), rawjson.Get(result, "error")
	}
	switch {
	case !c.answered.Answered():
		return answer{rawjson.Set(nil, rawjson.Quote(string(c.answered.Outcome)), "unanswered"), "no answer"}, err
	case reply.Malformed != "":
		return answer{rawjson.Set(nil, rawjson.Quote(reply.Malformed), "unreadable"), "a reply that cannot be read"}, err
	case result == nil:
		if acrossEras && string(rawjson.Get(failure, "code")) == strconv.Itoa(schema.CodeResourceNotFound) {
			failure = rawjson.Set(failure, rawjson.MustEncode(jsonrpc.CodeInvalidParams), "code")
		}
		return answer{failure, "an error"}, err
	case rawjson.Kind(result) != '{':
		return answer{raw: result}, err
	}
	own := exchange.WithoutMeta(exchange.Without(rawjson.Members(result), "resultType", "ttlMs", "cacheScope"), schema.MetaServerInfo, schema.MetaRelatedTask)
	if rawjson.Kind(own.Get("isError")) == 't' {
		return answer{own.Raw(), "a tool error"}, err
	}
	return answer{raw: own.With("isError", nil).Raw()}, err
}

// compareAnswers pairs the nth of equal requests with the nth.
func (r *Report) compareAnswers(ctx context.Context, before, after *recording) error {
	waiting := map[exchange.Key][]call{}
	for _, old := range before.calls {
		if waiting[old.key] = append(waiting[old.key], old); !old.isList {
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
		if waiting[now.key] = partners[1:]; !now.isList {
			r.OnlyBefore, r.Paired = r.OnlyBefore-1, r.Paired+1
		}
		acrossEras := before.stateless != after.stateless
		was, oldErr := before.answer(partners[0], acrossEras)
		is, newErr := after.answer(now, acrossEras)
		request, err := after.Message(now.asked.Request)
		if err = cmp.Or(oldErr, newErr, err, ctx.Err()); err != nil {
			return err
		}
		// What lists have in them is compared entry by entry.
		if listed := now.isList && was.failure == "" && is.failure == ""; !listed && !bytes.Equal(exchange.Sorted(was.raw), exchange.Sorted(is.raw)) {
			r.Changes = append(r.Changes, Change{Answer, exchange.Label(request.Method, request.Params), Changed, []Detail{describeAnswer(was, is)}, was.raw, is.raw})
		}
	}
	return nil
}

func describeAnswer(before, after answer) Detail {
	switch {
	case before.failure != after.failure:
		return Detail{cmp.Or(before.failure, "a success") + " became " + cmp.Or(after.failure, "a success"), before.failure == ""}
	case before.failure != "":
		return Detail{Text: "the error differs"}
	}
	return Detail{Text: "the result differs"}
}
