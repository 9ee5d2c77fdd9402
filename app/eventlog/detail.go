package eventlog

import (
	"bytes"
	"cmp"
	"fmt"

	"mcploupe/app/document"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// maxDetailRecords bounds the records read for one row, such as a stream open for days.
const maxDetailRecords = 2000

// Page is one tab of a row's detail.
type Page struct {
	Title string
	Doc   *document.Document
}

// Detail is all that is known of a row, with credentials masked.
type Detail struct {
	Row   Row
	Pages []Page
	// Remarks are the faults, errors and notes on its records.
	Remarks []string
	// Request is set, and not masked, where the row is a request to the server.
	Request *jsonrpc.Message
	// Curl is set if the request went over HTTP.
	Curl string
}

var messageTitles = map[jsonrpc.Kind]string{
	jsonrpc.Request:      "Request",
	jsonrpc.Notification: "Notification",
	jsonrpc.Response:     "Response",
}

// LoadDetail reads a row's records. It takes time in proportion to their size.
func LoadDetail(store *capture.Store, row Row, secrets secret.Set) Detail {
	loader := detailLoader{Detail: Detail{Row: row}, store: store, secrets: secrets, http: httpPage{secrets: secrets}}
	positions := row.Positions()
	if len(positions) > maxDetailRecords {
		remark := fmt.Sprintf("Only the first %d of %d records are shown.", maxDetailRecords, len(positions))
		loader.Remarks = append(loader.Remarks, remark)
		positions = positions[:maxDetailRecords]
	}
	for _, position := range positions {
		entry, err := Read(store, position)
		if err != nil {
			loader.Remarks = append(loader.Remarks, err.Error())
			continue
		}
		loader.addEntry(&entry)
	}
	return loader.finish()
}

// detailLoader builds a Detail from a row's records.
type detailLoader struct {
	Detail
	store   *capture.Store
	secrets secret.Set

	http httpPage
	raw  rawPage
	// firstMessage is the body for the curl command.
	firstMessage []byte
}

func (l *detailLoader) addEntry(entry *Entry) {
	l.addRemarks(entry.Record, l.secrets)
	content := l.secrets.Bytes(entry.Raw)
	l.raw.add(entry.Record, content)
	isFirst := entry.position == l.Row.Position
	isSignIn := l.Row.Kind == capture.KindAuth
	if isSignIn && len(content) > 0 {
		content = rawjson.Indent(content)
	}
	l.http.add(entry.Record, content)
	switch {
	case isSignIn && entry.Kind != capture.KindHTTPRequest:
		l.raw = rawPage{} // the HTTP page is all that a sign-in step needs
	case entry.Kind == capture.KindMessage:
		message := &entry.messages[0]
		if isFirst {
			l.firstMessage = content
		}
		if isFirst && l.Row.Role == jsonrpc.Request && l.Row.Dir == capture.ToServer && message.Raw != nil {
			l.Request = message
		}
		l.add(cmp.Or(messageTitles[message.Kind], "Message"), document.JSONLater(content))
	case entry.Kind == capture.KindHTTPRequest && entry.HTTP != nil && l.Curl == "" && !isSignIn:
		l.Curl = target.Curl(*entry.HTTP, l.firstMessage)
	case entry.Kind == capture.KindApp:
		l.add(appPageTitle(entry), document.JSONLater(content))
	case entry.Kind == capture.KindHTTPBody:
		l.add("Response", document.JSONLater(content))
	case isFirst && len(content) > 0:
		l.add("Text", document.Plain(content))
	case isFirst:
		line, _ := l.store.Line(entry.position) // it was just read
		l.add("Record", document.JSON(l.secrets.Bytes(line)))
	}
}

// finish adds the pages that span several records.
func (l *detailLoader) finish() Detail {
	if l.Row.Kind == capture.KindAuth && l.http.size == 0 {
		l.add("Step", document.Plain(l.Row.Name+"\n"+l.Row.Summary))
	}
	if l.raw.records != nil {
		l.add("Raw", document.Later(l.raw.size, l.raw.document))
	}
	if l.http.size > 0 {
		l.add("HTTP", document.Later(l.http.size, l.http.document))
	}
	if phases := l.Row.Phases(); phases != nil {
		l.add("Timing", document.Plain(phasesText(phases)))
	}
	return l.Detail
}

func (d *Detail) add(title string, doc *document.Document) {
	for _, page := range d.Pages {
		if page.Title == title {
			return // the Raw page has the others
		}
	}
	d.Pages = append(d.Pages, Page{title, doc})
}

func (d *Detail) addRemarks(record capture.Record, secrets secret.Set) {
	remarks := []string{record.Fault}
	if record.Kind != capture.KindConnect && record.Kind != capture.KindAuth {
		remarks = append(remarks, record.Note)
	}
	if record.Outcome != capture.OutcomeCancelled {
		remarks = append(remarks, human.Sentence(record.Error))
	}
	if record.Truncated {
		remarks = append(remarks, "This record was truncated when it was captured.")
	}
	for _, remark := range remarks {
		if remark != "" {
			d.Remarks = append(d.Remarks, human.Cut(secrets.Text(remark), 2<<10))
		}
	}
}

// rawPage collects the records that have bytes, and those bytes with credentials masked.
type rawPage struct {
	records  []capture.Record
	contents [][]byte
	size     int
}

func (p *rawPage) add(record capture.Record, content []byte) {
	if (len(content) > 0 || record.EOL != "") && record.Kind != capture.KindConnect {
		p.records = append(p.records, record)
		p.contents = append(p.contents, content)
		p.size = p.size + len(content)
	}
}

func (p *rawPage) document() *document.Document {
	var text bytes.Buffer
	for i, record := range p.records {
		writeRaw(&text, record, p.contents[i])
	}
	return document.Plain(text.Bytes())
}

// writeRaw writes a record's bytes under a line that says what they are. Bytes
// that are not UTF-8 are written as \xNN.
func writeRaw(out *bytes.Buffer, record capture.Record, content []byte) {
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	ending := map[string]string{"\n": ", then LF", "\r\n": ", then CRLF"}[record.EOL]
	at := record.Time.Local().Format(TimeLayout)
	source := cmp.Or(string(record.Dir), string(record.Kind))
	fmt.Fprintf(out, "# %s %s, %s%s\n", at, source, human.Count(len(record.Raw), "byte"), ending)
	out.Write(human.EscapeInvalid(content))
	out.WriteByte('\n')
}

// TimeLayout is how the log writes a time.
const TimeLayout = "15:04:05.000"
