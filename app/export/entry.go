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

// entry is an exchange with its messages and HTTP records, each empty if there is none. Nothing in it is masked yet.
type entry struct {
	*exchange.Exchange
	request, reply                         jsonrpc.Message
	sent, sentBody, received, receivedBody capture.Record
}

// each reads the exchanges one at a time.
func (s *source) each(ctx context.Context, use func(entry) error) error {
	for _, next := range s.Exchanges {
		e := entry{Exchange: next}
		var errs [5]error
		e.request, e.reply, errs[0] = s.Messages(next)
		e.sent, errs[1] = s.Record(e.Trip.Request)
		e.sentBody, errs[2] = s.Record(e.Trip.RequestBody)
		e.received, errs[3] = s.Record(e.Trip.Response)
		e.receivedBody, errs[4] = s.Record(e.Trip.ResponseBody)
		if err := cmp.Or(cmp.Or(errs[:]...), ctx.Err()); err != nil {
			return err
		}
		if err := use(e); err != nil {
			return err
		}
	}
	return nil
}

// subject is the tool or the prompt that a request names, if any.
func (e entry) subject() string {
	if e.Method != schema.MethodCallTool && e.Method != schema.MethodGetPrompt {
		return ""
	}
	return rawjson.Text(rawjson.Get(e.request.Params, "name"))
}

// failure returns the span's error.type and error message. Both are empty for a success.
func (e entry) failure() (class, text string) {
	switch {
	case e.reply.Error != nil:
		return strconv.FormatInt(e.reply.Error.Code, 10), e.reply.Error.Message
	case e.reply.Malformed != "":
		return "malformed_reply", e.reply.Malformed
	case e.Method == schema.MethodCallTool && rawjson.Kind(rawjson.Get(e.reply.Result, "isError")) == 't':
		return "tool_error", ""
	case e.received.Error != "":
		return "connection_error", e.received.Error
	case e.received.HTTP != nil && e.received.HTTP.Status >= http.StatusBadRequest:
		return strconv.Itoa(e.received.HTTP.Status), e.Error
	case e.Outcome != "":
		return string(e.Outcome), e.Error
	}
	return "", ""
}

// url is the masked URL of an exchange, or nil if it did not use HTTP.
func (s *source) url(e entry) *url.URL {
	address := e.Address
	if e.sent.HTTP != nil {
		address = e.sent.HTTP.URL
	}
	parsed, err := url.Parse(strings.ReplaceAll(s.maskURL(address), secret.Mask, url.QueryEscape(secret.Mask)))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil
	}
	return parsed
}
