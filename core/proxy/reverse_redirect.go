package proxy

import (
	"net/http"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/wire"
)

// roundTrip sends a request, and follows a 307 or 308 within the server's origin. A client
// that followed it would leave the tap, or reach a path of the tap that is not recorded.
func (p *reverse) roundTrip(x *exchange, request *http.Request) (*http.Response, error) {
	for followed := 0; ; followed++ {
		response, err := p.sendWithToken(x, request)
		if err != nil {
			return nil, err
		}
		next := wire.SafeRedirect(response)
		if next == nil {
			return response, nil
		}
		if !canRepeat(request) || followed == wire.MaxRedirects {
			response.Header.Set("Location", "http://"+x.Request.Host+next.RequestURI())
			return response, nil
		}
		_ = response.Body.Close()
		x.Record(capture.Record{
			Kind: capture.KindNote,
			Note: "The tap followed HTTP " + human.Status(response.StatusCode) + " to " + new(secret.Masker).URL(next.String()),
		})
		request = repeat(request)
		request.URL = next
	}
}
