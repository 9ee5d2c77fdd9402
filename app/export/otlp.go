package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"
	"golang.org/x/net/http/httpguts"
	"google.golang.org/protobuf/encoding/protowire"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/base/secret"
)

const (
	// spansPerRequest is the batch size of OpenTelemetry's SDKs.
	spansPerRequest = 512
	sendTimeout     = 10 * time.Second
	protobufType    = "application/x-protobuf"
)

// OTLP writes the spans of a capture as one line of OTLP/JSON.
func OTLP(ctx context.Context, w io.Writer, store *capture.Store, secrets secret.Set) error {
	return traces(ctx, store, secrets, math.MaxInt, func(all ptrace.Traces) error {
		text, err := new(ptrace.JSONMarshaler).MarshalTraces(all)
		if err == nil {
			_, err = w.Write(append(text, '\n'))
		}
		return err
	})
}

// Send sends the spans of a capture to a collector by OTLP/HTTP, and returns how many were accepted.
// It does not retry or follow redirects.
func Send(ctx context.Context, address string, store *capture.Store, secrets secret.Set) (spans int, err error) {
	endpoint, err := tracesEndpoint(address)
	if err != nil {
		return 0, err
	}
	header, err := environmentHeader()
	if err != nil {
		return 0, err
	}
	var masker secret.Masker
	shown := masker.URL(endpoint)
	masker.Header(header)
	client := &http.Client{Transport: network.Transport(nil, nil), CheckRedirect: network.NoRedirects, Timeout: sendTimeout}
	defer client.CloseIdleConnections()
	err = traces(ctx, store, secrets, spansPerRequest, func(batch ptrace.Traces) error {
		accepted, err := post(ctx, client, endpoint, header, batch)
		spans += accepted
		if err != nil {
			cause := human.Line(secret.NewSet(masker.Found).Text(err.Error()), 500)
			return fmt.Errorf("cannot send to %s (%s accepted): %s", shown, human.Count(spans, "span"), cause)
		}
		return nil
	})
	return spans, err
}

func tracesEndpoint(address string) (string, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Hostname() == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		shown := new(secret.Masker).URL(address)
		return "", fmt.Errorf("%q is not a collector's URL; use one such as http://localhost:4318", shown)
	}
	if endpoint.Path == "" || endpoint.Path == "/" {
		endpoint.Path = "/v1/traces"
	}
	return endpoint.String(), nil
}

// environmentHeader reads the headers as OpenTelemetry's exporters do.
func environmentHeader() (http.Header, error) {
	variable := "OTEL_EXPORTER_OTLP_TRACES_HEADERS"
	if os.Getenv(variable) == "" {
		variable = "OTEL_EXPORTER_OTLP_HEADERS"
	}
	header := http.Header{}
	for pair := range strings.SplitSeq(os.Getenv(variable), ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		name, escaped, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(escaped)
		name = strings.TrimSpace(name)
		if !found || err != nil || !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("%s must be NAME=VALUE pairs separated by commas, with %%25 for a percent sign", variable)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	header.Set("Content-Type", protobufType)
	return header, nil
}

func post(
	ctx context.Context, client *http.Client, endpoint string, header http.Header, batch ptrace.Traces,
) (accepted int, err error) {
	body, err := new(ptrace.ProtoMarshaler).MarshalTraces(batch)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header = header.Clone()
	response, err := client.Do(request)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err) // the wrapper repeats the URL
		return 0, fmt.Errorf("%w. OTLP over HTTP is usually on port 4318", cause)
	}
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // on an error, the status is enough
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	switch status := human.Status(response.StatusCode); {
	case response.StatusCode/100 == 3:
		location := new(secret.Masker).URL(response.Header.Get("Location"))
		return 0, fmt.Errorf("%s, to %s. Use that URL if you trust it", status, location)
	case response.StatusCode/100 != 2 && mediaType == protobufType:
		return 0, fmt.Errorf("%s %s", status, field(answer, 2)) // Status.message
	case response.StatusCode/100 != 2:
		return 0, fmt.Errorf("%s %s", status, answer)
	case mediaType == "text/html":
		return 0, errors.New("the response is a web page, so this is not a collector")
	case mediaType == protobufType:
		partial := field(answer, 1) // partial_success, with rejected_spans and error_message
		if rejected, _ := protowire.ConsumeVarint(field(partial, 1)); rejected > 0 {
			accepted = batch.SpanCount() - int(min(rejected, uint64(batch.SpanCount())))
			return accepted, fmt.Errorf("the collector rejected %d: %s", rejected, field(partial, 2))
		}
	}
	return batch.SpanCount(), nil
}

// field returns the content of one field of a protobuf message, or nil.
// The generated types of a collector's answers would bring in all of gRPC.
func field(message []byte, wanted protowire.Number) []byte {
	for {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil
		}
		if number == wanted {
			_, _, tag := protowire.ConsumeTag(message)
			content := message[tag:length]
			if kind == protowire.BytesType {
				content, _ = protowire.ConsumeBytes(content)
			}
			return content
		}
		message = message[length:]
	}
}
