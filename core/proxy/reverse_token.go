package proxy

import (
	"net/http"

	"mcploupe/internal/core/wire"
)

// sendWithToken sends a request with the tap's own token, if the exchange has one.
// It sends the request once more if the server asks for a DPoP nonce.
func (p *reverse) sendWithToken(x *exchange, request *http.Request) (*http.Response, error) {
	if x.token == "" {
		return p.transport.RoundTrip(request)
	}
	for retried := false; ; retried = true {
		proved := wire.SetToken(p.server.Authorizer, request, x.token)
		response, err := p.transport.RoundTrip(request)
		if err != nil || !proved {
			return response, err
		}
		wantsNonce := wire.KeepNonce(p.server.Authorizer, response)
		if retried || !wantsNonce || !canRepeat(request) {
			return response, nil
		}
		_ = response.Body.Close()
		request = repeat(request)
	}
}

func canRepeat(request *http.Request) bool {
	return request.GetBody != nil || request.ContentLength == 0
}

// repeat returns a copy of a request that was sent, with its body unread.
func repeat(request *http.Request) *http.Request {
	request = request.Clone(request.Context())
	if request.GetBody != nil {
		request.Body, _ = request.GetBody() // it reads from memory
	}
	return request
}
