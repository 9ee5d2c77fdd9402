# The workflows under .github.
ACTIONLINT := $(TOOLS)/actionlint/bin/actionlint

.PHONY: lint-workflows
lint: lint-workflows

lint-workflows: $(ACTIONLINT)
	$(ACTIONLINT) .github/workflows/*.yml

$(ACTIONLINT):
	$(CONDA_CREATE) $(TOOLS)/actionlint actionlint=1.7.12
