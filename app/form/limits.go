package form

import "mcploupe/internal/base/rawjson"

const (
	// maxChildren is how many elements get a control each; more are edited as JSON.
	maxChildren = 50
	// maxFields is how many fields a form makes by itself, unless its top level has more.
	// Further objects stay closed, and further values are edited as JSON.
	maxFields = 200
	// maxExampleDepth limits the example of a recursive schema.
	maxExampleDepth = 8
	// maxFilledValues limits what an example or the defaults add to a form. A long value counts as several.
	maxFilledValues = 5000
	bytesPerValue   = 100
	// schemaBytesPerByte is how many bytes of a schema an example may read for the cost of one that it writes.
	schemaBytesPerByte = 20
)

// hasRoomFor reports whether the form stays within maxFields if it gets count more.
func (f *Form) hasRoomFor(count int) bool { return f.Root.roomLeft(maxFields-count) >= 0 }

// roomLeft subtracts the fields below f from room, and stops once that is negative.
func (f *Field) roomLeft(room int) int {
	room -= len(f.Children)
	for _, child := range f.Children {
		if room < 0 {
			break
		}
		room = child.roomLeft(room)
	}
	return room
}

// allowance is how many more values may be filled in.
type allowance int

// spend pays for a value of size bytes, if enough is left.
func (a *allowance) spend(size int) bool {
	cost := allowance(1 + size/bytesPerValue)
	if cost > *a {
		return false
	}
	*a -= cost
	return true
}

// take returns the value, or nil if too little is left for it.
func (a *allowance) take(value rawjson.Value) rawjson.Value {
	if !a.spend(len(value)) {
		return nil
	}
	return value
}
