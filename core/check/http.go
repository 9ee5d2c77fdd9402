package check

import (
	"net/http"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/core/wire"
)

// checkStatus checks the status of an HTTP response.
func (r *run) checkStatus(conn *connection, record capture.Record) {
	status := record.HTTP.Status
	conn.http = true
	conn.sawHTTPError = conn.sawHTTPError || status >= http.StatusBadRequest
	switch req := conn.pending.Linked(record.Exchange); {
	case wire.KeepsMethod(status):
		at := site{r.traffic, "HTTP responses", record.Exchange, []byte("Location: " + record.HTTP.Header.Get("Location"))}
		at.add(redirect, "The server redirects requests to another URL.")
	case status == http.StatusForbidden && req != nil && req.method == schema.MethodDiscover:
		conn.forbiddenProbe = record.Exchange
	case status == http.StatusBadRequest && record.Session != "":
		conn.badRequest = record.Exchange
	}
}

// checkErrorBody checks a record that may be the body of a response with status 400.
func (r *run) checkErrorBody(conn *connection, record capture.Record) {
	if conn == nil || conn.badRequest == 0 || record.Exchange != conn.badRequest {
		return
	}
	if wire.SaysSessionUnknown(record.Raw) {
		at := site{r.traffic, "sessions", record.Exchange, record.Raw}
		at.add(wrongStatus, "An unknown session returned HTTP 400 instead of 404.")
	}
}

// checkForbiddenProbe is called once initialize has succeeded.
func (r *run) checkForbiddenProbe(conn *connection) {
	if conn.forbiddenProbe != 0 {
		at := site{r.traffic, schema.MethodDiscover, conn.forbiddenProbe, []byte("HTTP 403 Forbidden")}
		at.add(wrongStatus, "The method returned HTTP 403 although initialize is allowed, perhaps from a firewall.")
	}
	conn.forbiddenProbe = 0
}
