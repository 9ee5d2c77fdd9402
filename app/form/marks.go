package form

import (
	"slices"
	"strings"

	"mcploupe/app/textedit"
	"mcploupe/app/variables"
	"mcploupe/internal/base/human"
)

// maxMarks is how many of a schema's complaints are marked in a text.
const maxMarks = 100

// Check returns the check of the JSON view. It has its own copy of the variables, so it can run in the background.
func (f *Form) Check() textedit.Check {
	detached := Form{validator: f.validator, TextOnly: f.TextOnly}
	if f.Variables != nil {
		detached.Variables = &variables.Set{All: slices.Clone(f.Variables.All)}
	}
	return func(text string) []textedit.Mark {
		draft := detached
		draft.draft = &text
		return draft.draftMarks()
	}
}

func (f *Form) draftMarks() []textedit.Mark {
	text := *f.draft
	value, _, err := f.Resolved()
	if err != nil {
		return []textedit.Mark{textedit.SyntaxMark(text, err)}
	}
	validator, err := f.validator()
	if err != nil {
		return nil
	}
	violations := validator.Validate(value)
	var complaints []textedit.Complaint
	for _, violation := range violations[:min(len(violations), maxMarks)] {
		message := human.Sentence(violation.Message)
		if violation.Path != "" {
			message = violation.Path + ": " + message
		}
		complaints = append(complaints, textedit.Complaint{Pointer: violation.Path, Message: human.Cut(message, 400)})
	}
	return textedit.MarkValues(text, complaints)
}

// CheckFieldJSON is the textedit.Check of a JSON field.
func CheckFieldJSON(text string) []textedit.Mark {
	if !meansJSON([]byte(text)) || variables.IsReference(strings.TrimSpace(text)) {
		return nil
	}
	return textedit.CheckJSON(text)
}

// Marks places the problems of a JSON field in its text.
func (f *Field) Marks(problems []Problem) []textedit.Mark {
	var complaints []textedit.Complaint
	for _, problem := range problems {
		if problem.Field == f && len(complaints) < maxMarks {
			pointer := strings.TrimPrefix(problem.pointer, f.Path())
			complaints = append(complaints, textedit.Complaint{Pointer: pointer, Message: problem.Message})
		}
	}
	return textedit.MarkValues(f.text, complaints)
}
