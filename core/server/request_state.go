package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
)

// stateLifetime is how long a client has to answer one round.
const stateLifetime = time.Hour

// requestState carries the answers of earlier rounds. The client can read it, but not change it.
type requestState struct {
	Expires int64         `json:"expires"`
	Answers rawjson.Value `json:"answers"`
}

// signature binds a state to one tool, prompt or resource. It leaves out the
// arguments, which a listener may change differently in each round.
func (c *Call) signature(method, payload string) string {
	subject, _ := mcpheader.Subject(method, c.params.Raw())
	mac := hmac.New(sha256.New, c.peer.server.stateKey)
	mac.Write(fmt.Appendf(nil, "%q %q %s", method, subject, payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (c *Call) sealState(method string) string {
	state := requestState{Expires: time.Now().Add(stateLifetime).Unix(), Answers: c.answersSoFar().Raw()}
	payload := base64.RawURLEncoding.EncodeToString(rawjson.MustEncode(state))
	return payload + "." + c.signature(method, payload)
}

// openState verifies the request's state, if it has one, and restores the answers in it.
func (c *Call) openState(method string) error {
	if !c.params.Has("requestState") {
		return nil
	}
	payload, signature, _ := strings.Cut(c.params.Text("requestState"), ".")
	raw, err := base64.RawURLEncoding.DecodeString(payload)
	signed := hmac.Equal([]byte(signature), []byte(c.signature(method, payload)))
	var state requestState
	if err != nil || !signed || rawjson.Decode(raw, &state) != nil {
		return invalidParams("The requestState is not one that this server gave for this request")
	}
	if time.Now().Unix() > state.Expires {
		return invalidParams("The requestState has expired: send the request again without it")
	}
	c.answers = rawjson.Members(state.Answers)
	return nil
}
