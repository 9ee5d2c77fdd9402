// Package junit writes the XML report that CI systems read.
package junit

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
)

// Status is how a case ended.
type Status string

// The statuses. Each is the name of its element.
const (
	Passed Status = ""
	Failed Status = "failure"
	// Errored is for a case that could not be run.
	Errored Status = "error"
	Skipped Status = "skipped"
)

// Case is one test.
type Case struct {
	Name   string
	Took   time.Duration
	Status Status
	// Message is a one-line reason, and Detail the full text. For a passed case they become its output.
	Message, Detail string
}

type suiteElement struct {
	Name     string        `xml:"name,attr"`
	Tests    int           `xml:"tests,attr"`
	Failures int           `xml:"failures,attr"`
	Errors   int           `xml:"errors,attr"`
	Skipped  int           `xml:"skipped,attr"`
	Time     string        `xml:"time,attr"`
	Cases    []caseElement `xml:"testcase"`
}

type caseElement struct {
	Name   string `xml:"name,attr"`
	Class  string `xml:"classname,attr"`
	Time   string `xml:"time,attr"`
	Reason *reasonElement
	Output string `xml:"system-out,omitempty"`
}

type reasonElement struct {
	XMLName xml.Name
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

func seconds(took time.Duration) string { return fmt.Sprintf("%.3f", took.Seconds()) }

// Write saves one suite, with the secrets masked, and creates the file's folder if needed.
func Write(path, name string, cases []Case, secrets secret.Set) error {
	clean := func(text string) string { return human.Harmless(secrets.Text(text)) }
	suite := suiteElement{Name: clean(name), Tests: len(cases)}
	var took time.Duration
	counts := map[Status]int{}
	for _, one := range cases {
		element := caseElement{Name: clean(one.Name), Class: suite.Name, Time: seconds(one.Took)}
		if one.Status == Passed {
			element.Output = clean(strings.TrimSpace(one.Message + "\n" + one.Detail))
		} else {
			element.Reason = &reasonElement{xml.Name{Local: string(one.Status)}, clean(one.Message), clean(one.Detail)}
		}
		suite.Cases = append(suite.Cases, element)
		took = took + one.Took
		counts[one.Status]++
	}
	suite.Failures = counts[Failed]
	suite.Errors = counts[Errored]
	suite.Skipped = counts[Skipped]
	suite.Time = seconds(took)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suite   suiteElement `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// Readable by all, since CI often collects it as another user.
	return os.WriteFile(path, fmt.Appendf(nil, "%s%s\n", xml.Header, text), 0o644)
}
