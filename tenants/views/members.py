from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tenants.access import MemberRequest, requires
from tenants.forms import AccessForm, InvitationForm
from tenants.members import add_member, change_access
from tenants.models import Ability, Member
from tenants.refusals import Refusal
from tenants.signin import send_invitation
from tenants.two_factor import reset_two_factor


@requires(Ability.MANAGE)
def members(request: MemberRequest) -> HttpResponse:
    everyone = Member.objects.select_related("user").prefetch_related(
        "assigned", "user__authenticator_set"
    )
    return render(request, "tenants/members.html", {"members": everyone.order_by("user__email")})


@requires(Ability.MANAGE)
def invite(request: MemberRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            return _invited(request, add_member(**form.cleaned_data, by=request.member))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "tenants/invite.html", {"form": form})


@require_POST
@requires(Ability.MANAGE)
def invite_again(request: MemberRequest, pk: int) -> HttpResponse:
    # Only until they first sign in: after that, the link would let an owner act in their name.
    return _invited(request, get_object_or_404(Member, pk=pk, user__last_login=None))


def _invited(request: MemberRequest, member: Member) -> HttpResponse:
    link = send_invitation(member, by=request.member)
    return render(request, "tenants/invited.html", {"member": member, "link": link})


@requires(Ability.MANAGE)
def access(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=pk)
    now = {
        "role": member.role,
        "businesses": member.assigned.all(),
        "active": member.user.is_active,
    }
    form = AccessForm(request.POST or None, initial=now)
    if form.is_valid():
        change_access(member=member, **form.cleaned_data, by=request.member)
        messages.success(request, f"Saved {member}'s access.")
        return redirect("members")
    return render(request, "tenants/access.html", {"form": form, "member": member})


@require_POST
@requires(Ability.MANAGE)
def lost_device(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=pk)
    reset_two_factor(member, by=request.member)
    messages.success(request, f"{member} can sign in without a code, and set up a new device.")
    return redirect("members")
