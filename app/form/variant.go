package form

import (
	"slices"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
)

// Variants returns the labels of the branches of a union of objects, and nil for any other field.
func (f *Field) Variants() (labels []string) {
	if f.Kind != Object {
		return nil
	}
	for _, variant := range f.fullShape.Variants {
		labels = append(labels, variant.Label)
	}
	return labels
}

// Variant returns the branch that is chosen. With -1 the properties of all are shown.
func (f *Field) Variant() int { return f.variant }

// PickVariant shows the fields of one branch, with its constants filled in, or
// with -1 those of all. Each branch keeps what was typed into its fields.
func (f *Field) PickVariant(variant int) {
	if variant >= len(f.Variants()) || f.Variants() == nil {
		return
	}
	if f.previous == nil {
		f.previous = map[string]*Field{}
	}
	var unlisted []*Field
	listed := f.fullShape.Properties()
	for _, child := range f.Children {
		f.previous[child.Name] = child
		if !listed.Has(child.Name) && !child.Required {
			unlisted = append(unlisted, child)
		}
	}
	f.useVariant(variant)
	f.Children = nil
	f.Open()
	for i, child := range f.Children {
		f.Children[i] = child.carryOver(f.previous[child.Name])
		if variant >= 0 && child.isConstant() {
			f.Children[i].load(child.Choices[0].Value)
		}
		unlisted = slices.DeleteFunc(unlisted, func(other *Field) bool { return other.Name == child.Name })
	}
	f.Children = append(f.Children, unlisted...)
	f.form.edited()
}

func (f *Field) useVariant(variant int) {
	f.variant = max(variant, -1)
	f.shape = f.fullShape
	if variant >= 0 {
		f.shape = f.fullShape.Variants[variant]
	}
}

func (f *Field) isConstant() bool { return f.schemaKind == OneOf && len(f.Choices) == 1 }

func (f *Field) isTextInput() bool { return f.Kind == Text || f.Kind == Number }

// carryOver returns the field to show, with the input of old, the field of the same name in another branch.
func (f *Field) carryOver(old *Field) *Field {
	if old == nil {
		return f
	}
	value, err := old.value()
	switch {
	case err != nil || rawjson.Equal(old.fullShape.Raw(), f.fullShape.Raw()):
		old.Required = f.Required
		return old
	case old.isTextInput() && f.isTextInput():
		f.text = old.text
		f.set = old.set
	case !old.isConstant() || f.schemaKind == OneOf && f.fits(value):
		f.load(value)
	}
	return f
}

// fits reports whether a value is of the field's type, and among its choices.
func (f *Field) fits(value rawjson.Value) bool {
	switch kind := rawjson.Kind(value); {
	case kind == 'n' && f.shape.Nullable:
		return true
	case f.schemaKind == OneOf:
		return f.choiceIndex(value) >= 0
	case kind == '"':
		return f.shape.Allows("string")
	}
	return f.allowsTypeOf(value)
}

// variantFor returns the branch that matches an object best.
// It returns -1 if constants rule out every branch, or if several match equally badly.
func (f *Field) variantFor(object rawjson.Object) int {
	best := -1
	fewest := 0
	tied := false
	for i, variant := range f.fullShape.Variants {
		mismatches, possible := f.countMismatches(variant, object)
		if possible && (best < 0 || mismatches < fewest) {
			best = i
			fewest = mismatches
			tied = false
		} else if possible && mismatches == fewest && mismatches > 0 {
			tied = true
		}
	}
	if tied || len(object) == 0 {
		return -1
	}
	return best
}

func (f *Field) countMismatches(variant shape.Shape, object rawjson.Object) (mismatches int, possible bool) {
	for _, name := range variant.Required() {
		if !object.Has(name) {
			mismatches++
		}
	}
	properties := variant.Properties()
	allProperties := f.fullShape.Properties()
	for _, member := range object {
		property := newField(f.form, f, member.Name, properties.Get(member.Name))
		fits := property.fits(member.Value)
		if !fits && property.isConstant() {
			return 0, false
		}
		if !fits || allProperties.Has(member.Name) && !properties.Has(member.Name) {
			mismatches++
		}
	}
	return mismatches, true
}
