package eventlog

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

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
	// Curl is set where it went over HTTP.
	Curl string
}

// LoadDetail reads a row's records. It takes time in proportion to their size.
func LoadDetail(store *capture.Store, row Row, secrets secret.Set) Detail {
	detail := Detail{Row: row}
	var heads bytes.Buffer
	var raw rawPage
	var sent []byte
	positions := row.Positions()
	if len(positions) > maxDetailRecords {
		detail.Remarks = append(detail.Remarks, fmt.Sprintf("Only the first %d of its %d records are shown.", maxDetailRecords, len(positions)))
	}
	for i, position := range positions[:min(len(positions), maxDetailRecords)] {
		entry, err := Read(store, position)
		if err != nil {
			detail.Remarks = append(detail.Remarks, err.Error())
			continue
		}
		detail.remark(entry.Record, secrets)
		content := secrets.Bytes(entry.Raw)
		raw.add(entry.Record, content)
		writeHead(&heads, entry.Record)
		switch {
		case row.Kind == capture.KindAuth && entry.Kind != capture.KindHTTPRequest:
			// A step is read as one conversation, with each body under its head.
			if len(content) > 0 {
				heads.Write(append(rawjson.Indent(content), "\n\n"...))
			}
			raw = rawPage{}
		case entry.Kind == capture.KindMessage:
			if i == 0 && row.Role == jsonrpc.Request && row.Dir == capture.ToServer && entry.messages[0].Raw != nil {
				detail.Request = &entry.messages[0]
			}
			if i == 0 {
				sent = content
			}
			titles := map[jsonrpc.Kind]string{jsonrpc.Request: "Request", jsonrpc.Notification: "Notification", jsonrpc.Response: "Response"}
			detail.add(cmp.Or(titles[entry.messages[0].Kind], "Message"), document.JSONLater(content))
		case entry.Kind == capture.KindHTTPRequest && entry.HTTP != nil && detail.Curl == "" && row.Kind != capture.KindAuth:
			detail.Curl = target.Curl(*entry.HTTP, sent)
		case entry.Kind == capture.KindHTTPBody:
			detail.add("Response", document.JSONLater(content))
		case i == 0 && len(content) > 0:
			detail.add("Text", document.Plain(content))
		case i == 0:
			line, _ := store.Line(position) // it was just read
			detail.add("Record", document.JSON(secrets.Bytes(line)))
		}
	}
	if row.Kind == capture.KindAuth && heads.Len() == 0 {
		detail.add("Step", document.Plain(row.Name+"\n"+row.Summary))
	}
	if raw.records != nil {
		detail.add("Raw", document.Later(raw.size, raw.document))
	}
	if heads.Len() > 0 {
		detail.add("HTTP", document.Plain(secrets.Bytes(heads.Bytes())))
	}
	return detail
}

func (d *Detail) add(title string, doc *document.Document) {
	for _, page := range d.Pages {
		if page.Title == title {
			return // Raw has the further ones
		}
	}
	d.Pages = append(d.Pages, Page{title, doc})
}

func (d *Detail) remark(record capture.Record, secrets secret.Set) {
	remarks := []string{record.Fault}
	if record.Kind != capture.KindConnect && record.Kind != capture.KindAuth {
		remarks = append(remarks, record.Note)
	}
	if record.Outcome != capture.OutcomeCancelled {
		remarks = append(remarks, human.Sentence(record.Error))
	}
	if record.Truncated {
		remarks = append(remarks, "Only its start was kept.")
	}
	for _, remark := range remarks {
		if remark != "" {
			d.Remarks = append(d.Remarks, human.Cut(secrets.Text(remark), 2<<10))
		}
	}
}

// rawPage has the records that have bytes, and each one's with credentials masked.
type rawPage struct {
	records  []capture.Record
	contents [][]byte
	size     int
}

func (p *rawPage) add(record capture.Record, content []byte) {
	if (len(content) > 0 || record.EOL != "") && record.Kind != capture.KindConnect {
		p.records, p.contents, p.size = append(p.records, record), append(p.contents, content), p.size+len(content)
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
	fmt.Fprintf(out, "# %s %s, %s%s\n", record.Time.Local().Format(TimeLayout), cmp.Or(string(record.Dir), string(record.Kind)), human.Count(len(record.Raw), "byte"), ending)
	out.Write(human.EscapeInvalid(content))
	out.WriteByte('\n')
}

func writeHead(out *bytes.Buffer, record capture.Record) {
	var lines []string
	if head := record.HTTP; head != nil {
		lines = append(lines, strings.TrimSpace(head.Method+" "+head.URL))
		if head.Status != 0 {
			lines[0] = human.Status(head.Status)
		}
		lines = append(lines, target.HeaderLines(head.Header)...)
	}
	if event := record.SSE; event != nil {
		for _, comment := range event.Comments {
			lines = append(lines, ": "+comment)
		}
		if event.Event != "" {
			lines = append(lines, "event: "+event.Event)
		}
		if event.ID != nil {
			lines = append(lines, "id: "+*event.ID)
		}
		if event.RetryMS != nil {
			lines = append(lines, fmt.Sprint("retry: ", *event.RetryMS))
		}
		if record.Raw != nil {
			lines = append(lines, "data: ("+human.Count(len(record.Raw), "byte")+")")
		}
	}
	if lines != nil {
		out.WriteString(strings.Join(lines, "\n") + "\n\n")
	}
}

// TimeLayout is how the log writes a time.
const TimeLayout = "15:04:05.000"
