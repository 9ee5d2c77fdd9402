package apphost

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
)

const (
	// maxProblems is how many different problems are reported until the view is read again.
	maxProblems    = 50
	maxProblemText = 400
)

// Problem is a reason why a view may be blank or broken. The capture has it as the raw of an app record with a fault.
type Problem struct {
	Rule     string `json:"rule"`
	Tool     string `json:"tool"`
	Message  string `json:"message"`
	Fix      string `json:"fix"`
	Evidence string `json:"evidence,omitzero"`
}

// report records a problem, unless it is a repeat. The caller holds the lock.
func (h *Host) report(problem Problem) {
	line := func(text string) string { return human.Line(h.config.Secrets.Text(text), maxProblemText) }
	problem.Tool = line(h.config.Tool)
	problem.Message = line(problem.Message)
	problem.Fix = line(problem.Fix)
	problem.Evidence = line(problem.Evidence)
	isRepeat := slices.ContainsFunc(h.problems, func(known Problem) bool { return known.Message == problem.Message })
	if isRepeat || len(h.problems) >= maxProblems {
		return
	}
	h.problems = append(h.problems, problem)
	h.config.Capture.Append(capture.Record{Kind: capture.KindApp, Fault: problem.Message, Raw: rawjson.MustEncode(problem)})
	h.publish()
	if h.config.OnProblem != nil {
		h.config.OnProblem(problem)
	}
}

func unreadable(message string) *Problem {
	return &Problem{
		Rule:    "view-unreadable",
		Message: message,
		Fix:     "Answer resources/read for the tool's _meta.ui.resourceUri with an HTML document.",
	}
}

func wrongMediaType(uri, mediaType string) *Problem {
	return &Problem{
		Rule:    "view-media-type",
		Message: fmt.Sprintf("%s has the media type %q, so hosts do not show it.", uri, mediaType),
		Fix:     "Set mimeType to " + appmeta.MediaType + " in the result of resources/read.",
	}
}

func rejectedSource(source appmeta.Source) Problem {
	return Problem{
		Rule:    "view-csp",
		Message: fmt.Sprintf("%q in _meta.ui.csp.%s was ignored.", source.Value, source.Field),
		Fix:     "Declare an array of origins, such as https://api.example.com or https://*.example.com.",
	}
}

func missingHandshake(asked bool) Problem {
	missing := methodInitialize
	if asked {
		missing = notifyInitialized
	}
	return Problem{
		Rule:    "view-handshake",
		Message: "The view has not sent " + missing + ", so it gets neither the tool's input nor its result.",
		Fix:     "Call app.connect() when the view loads. Without the SDK, send ui/initialize, then " + notifyInitialized + ".",
	}
}

func hiddenTool(name string) Problem {
	return Problem{
		Rule:    "view-hidden-tool",
		Message: fmt.Sprintf("The view called %q, which is not a tool that is visible to apps.", name),
		Fix:     `List the tool, and include "app" in its _meta.ui.visibility.`,
	}
}

func invalidMessage(reason string) Problem {
	return Problem{
		Rule:    "view-message",
		Message: "A message from the view was ignored: " + reason + ".",
		Fix:     "Post one JSON-RPC 2.0 object at a time to window.parent.",
	}
}

// sandboxReport is a failure that sandbox.js saw in the view's document.
type sandboxReport struct {
	// Directive is set for a CSP violation, and Blocked is then a URL or a word such as "blob".
	Directive string `json:"directive"`
	Blocked   string `json:"blocked"`
	Error     string `json:"error"`
	Location  string `json:"location"`
}

func (r sandboxReport) problem() Problem {
	if r.Directive == "" {
		return Problem{
			Rule:     "view-script-error",
			Message:  "The view failed: " + r.Error,
			Fix:      "Open the browser's developer tools on the host page to debug the view.",
			Evidence: r.Location,
		}
	}
	blocked := cmp.Or(r.Blocked, "a request")
	fix := "No field of _meta.ui.csp allows this. Change the view so that it does not need it."
	if address, err := url.Parse(r.Blocked); err == nil && address.Host != "" {
		blocked = address.Scheme + "://" + address.Host
		if field := appmeta.FieldFor(r.Directive); field != "" {
			fix = fmt.Sprintf("Add %s to _meta.ui.csp.%s of the view's resource.", blocked, field)
		}
	}
	return Problem{
		Rule:     "view-csp",
		Message:  fmt.Sprintf("The Content Security Policy blocked %s (%s).", blocked, r.Directive),
		Fix:      fix,
		Evidence: r.Blocked,
	}
}
