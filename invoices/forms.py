from django import forms


class NoteForm(forms.Form):
    text = forms.CharField(max_length=2000)
    kind = forms.ChoiceField(choices=[(each, each) for each in ("note", "question", "request")])


class AnswerForm(forms.Form):
    text = forms.CharField(max_length=2000, required=False)
    file = forms.FileField(required=False, allow_empty_file=True)
