package rule

import "mcploupe/internal/base/rawjson"

// Edit returns a listeners file in which the listener of that name is replaced
// by spec, or removed if spec is nil. With no name, spec is added. The file's
// comments and its other listeners stay as they are written.
func Edit(fileName string, text []byte, name string, spec *Spec) ([]byte, error) {
	file, _, err := parse(fileName, text)
	if err != nil {
		return nil, err
	}
	var entry rawjson.Value
	if spec != nil {
		entry = rawjson.MustEncode(spec)
	}
	if err := file.Put(name, entry); err != nil {
		return nil, err
	}
	edited := file.Text()
	_, err = Parse(fileName, edited)
	return edited, err
}
