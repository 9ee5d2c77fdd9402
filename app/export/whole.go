package export

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/exchange"
)

// whole is an exchange with its messages and HTTP records, each empty if there is none. Nothing in it is masked yet.
type whole struct {
	*exchange.Exchange
	request, reply                         jsonrpc.Message
	sent, sentBody, received, receivedBody capture.Record
}

// each reads the exchanges one at a time.
func (s *source) each(ctx context.Context, use func(whole) error) error {
	for _, e := range s.Exchanges {
		w := whole{Exchange: e}
		var errs [5]error
		w.request, w.reply, errs[0] = s.Messages(e)
		w.sent, errs[1] = s.Record(e.Trip.Request)
		w.sentBody, errs[2] = s.Record(e.Trip.RequestBody)
		w.received, errs[3] = s.Record(e.Trip.Response)
		w.receivedBody, errs[4] = s.Record(e.Trip.ResponseBody)
		if err := cmp.Or(cmp.Or(errs[:]...), ctx.Err()); err != nil {
			return err
		}
		if err := use(w); err != nil {
			return err
		}
	}
	return nil
}

// subject is the tool or the prompt that a request names, if any.
func (w whole) subject() string {
	if w.Method != schema.MethodCallTool && w.Method != schema.MethodGetPrompt {
		return ""
	}
	return rawjson.Text(rawjson.Get(w.request.Params, "name"))
}

// failure returns the class of what went wrong, as error.type has it, and its words. Both are empty if nothing did.
func (w whole) failure() (class, text string) {
	switch {
	case w.reply.Error != nil:
		return strconv.FormatInt(w.reply.Error.Code, 10), w.reply.Error.Message
	case w.reply.Malformed != "":
		return "malformed_reply", w.reply.Malformed
	case w.Method == schema.MethodCallTool && rawjson.Kind(rawjson.Get(w.reply.Result, "isError")) == 't':
		return "tool_error", ""
	case w.received.Error != "":
		return "connection_error", w.received.Error
	case w.received.HTTP != nil && w.received.HTTP.Status >= http.StatusBadRequest:
		return strconv.Itoa(w.received.HTTP.Status), w.Error
	case w.Outcome != "":
		return string(w.Outcome), w.Error
	}
	return "", ""
}

// url is the masked address that an exchange went to, or nil if that was not over HTTP.
func (s *source) url(w whole) *url.URL {
	address := w.Address
	if w.sent.HTTP != nil {
		address = w.sent.HTTP.URL
	}
	parsed, err := url.Parse(strings.ReplaceAll(s.address(address), secret.Mask, url.QueryEscape(secret.Mask)))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil
	}
	return parsed
}
