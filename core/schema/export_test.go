package schema

// BeforeFirstStep makes each validation begin with work, which stands for a slow or greedy schema.
func (v *Validator) BeforeFirstStep(work func()) {
	step := v.compiled.Format.Validate
	v.compiled.Format.Validate = func(value any) error {
		work()
		return step(value)
	}
}
