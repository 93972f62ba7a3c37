import pytest

from webgather.text.language import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("通知", "zh"),
        ("圖書館開放時間", "zh"),
        ("用 Kubernetes、Docker Compose 和 PostgreSQL 部署", "zh"),
        ("Opening hours", "en"),
        ("The name of the project is 天网, and it is a search engine.", "en"),
        ("Professor Wang Xiaoming (王小明) wins national teaching award", "en"),
        ("ALTER TABLE (修改表) 的用法", "zh"),
        ("2024-05-01 10:00", ""),
        ("東京大学の図書館は月曜日に開いています。", ""),
        ("Библиотека открыта по понедельникам", ""),
    ],
)
def test_language_is_told_by_content(text, language):
    assert language_of(text) == language
