"""Courses and their members. Whatever a course owns is reached through `courses_of` or `course_for`."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, selectinload

from ktrans.contracts.orchestrator import Course, Member, User
from ktrans.errors import ForbiddenError, StateError
from ktrans.orchestrator.database.fields import known_id, missing, one_line
from ktrans.orchestrator.database.tables import CourseRow, MemberRow, OrphanedBlobRow
from ktrans.orchestrator.database.users import describe_user, user_named


def courses_of(user: User) -> Select[str]:
    """The ids of the user's courses, as a subquery."""
    return select(MemberRow.course_id).filter_by(user_id=user.id)


def course_for(session: Session, user: User, course_id: str, *, lock: bool = False, owner: bool = False) -> CourseRow:
    query = select(CourseRow).where(CourseRow.id == known_id(course_id, "course"), CourseRow.id.in_(courses_of(user)))
    row = session.scalar(query.with_for_update(key_share=True) if lock or owner else query)
    if row is None:
        raise missing("course")
    if owner and not any(member.owner and member.user_id == user.id for member in row.members):
        raise ForbiddenError("only an owner of the course may do this")
    return row


def describe_course(row: CourseRow) -> Course:
    members = [Member(describe_user(member.user), member.owner) for member in row.members]
    return Course(row.id, row.name, sorted(members, key=lambda member: member.user.name))


def create_course(session: Session, user: User, name: str) -> CourseRow:
    row = CourseRow(name=one_line(name, "the course's name"), members=[MemberRow(user_id=user.id, owner=True)])
    session.add(row)
    session.flush()
    return row


def list_courses(session: Session, user: User) -> list[CourseRow]:
    query = select(CourseRow).where(CourseRow.id.in_(courses_of(user))).options(selectinload(CourseRow.members))
    return list(session.scalars(query.order_by(CourseRow.name, CourseRow.created_at)))


def delete_course(session: Session, course: CourseRow) -> list[str]:
    """Gives the prefixes of the blobs that are now orphaned."""
    session.delete(course)
    session.add(OrphanedBlobRow(prefix=course.prefix))
    return [course.prefix]


def add_member(session: Session, course: CourseRow, name: str, *, owner: bool) -> None:
    if (user := user_named(session, name)) is None:
        raise missing("user")
    if member := next((member for member in course.members if member.user_id == user.id), None):
        member.owner = owner
    else:
        course.members.append(MemberRow(user=user, owner=owner))
    _check_owned(course)


def remove_member(course: CourseRow, name: str) -> None:
    if (member := next((member for member in course.members if member.user.name == name.lower()), None)) is None:
        raise missing("member")
    course.members.remove(member)
    _check_owned(course)


def _check_owned(course: CourseRow) -> None:
    if not any(member.owner for member in course.members):
        raise StateError("a course needs an owner; make another member one, or delete the course")
